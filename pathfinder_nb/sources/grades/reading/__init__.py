"""From a grade file's rows to sections."""
