"""Internal: a modest net under what a model types. It finds slips, and proves nothing."""
