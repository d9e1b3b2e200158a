"""Internal: a change-of-major rule as a checklist, judged against a student's record."""
