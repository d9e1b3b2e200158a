"""Internal: look-ups, calculations and attachments, recorded as numbered evidence."""
