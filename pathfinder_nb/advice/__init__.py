"""Answers with no model: the question reader, briefs and the memo."""
