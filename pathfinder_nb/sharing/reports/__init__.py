"""Internal: a consultation as a page, Markdown or a workbook, built from what may be shown."""
