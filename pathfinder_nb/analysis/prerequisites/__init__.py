"""Internal: reads a prerequisite's wording, and judges it against a student's courses."""
