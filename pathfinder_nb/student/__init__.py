"""A student's record, and the reader of transcripts."""
