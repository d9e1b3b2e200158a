"""How far a record has come towards a degree.

`spelling.py` turns each tree into the courses that one student has or could take, and
`allotting.py` writes those into one integer program, which progress and plans both solve. Courses
go where they meet the most requirements, the smaller first, but never where that would leave
another no way to be met. So one more course never lowers the number that are met.
"""
