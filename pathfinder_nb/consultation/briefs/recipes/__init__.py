"""Internal: one file for each kind of brief. `_running.py` has the table of them."""
