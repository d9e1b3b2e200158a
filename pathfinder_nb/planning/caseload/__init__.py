"""An advisor's roster: from a spreadsheet of advisees to who needs them first.

`files.py` reads the rows and `people.py` says whose each is. `records.py` checks them against the
catalog, `goals.py` says what each student works towards, and `cases.py` judges one student by the
rules of `risks.py`. `rosters.py` puts these together.
"""
