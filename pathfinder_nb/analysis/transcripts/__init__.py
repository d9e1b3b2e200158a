"""Internal: a student's record, read from a transcript, a table or a few typed words."""
