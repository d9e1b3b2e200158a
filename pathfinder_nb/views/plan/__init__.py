"""Internal: a plan as a board, a page and a workbook."""
