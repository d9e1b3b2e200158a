"""Internal: ties each figure and quotation in a text to one cell of its evidence."""
