"""Majors and minors: from the catalog's tables to requirements.

`blocks.py` parts a table by its column of units, `tracks.py` says what each table is, `wording.py`
reads the instructions, and `lists.py` makes a tree that adds up to the printed units.
"""
