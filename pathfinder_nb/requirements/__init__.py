"""The requirement tree, its readers and its evaluator.

`prose.py` reads prerequisites and `major_rules.py` reads change-of-major rules, with one grammar
for lists of courses. Both make the tree of `tree.py`.

`evaluate` gives a result that mirrors the tree: a status, the courses used, a reason and what
remains. What remains is a tree, and is the solver's input. Where two parts want one course,
`counting.py` assigns it with HiGHS. A checklist's frame carries its tree to the planner; its text
columns are only for people.

`credit.py` and `restrictions.py` read a course's other rules. Each counts a sentence as read only
if it knows all its words, and leaves the rest to be checked.
"""
