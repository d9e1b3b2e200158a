"""Internal: errors, settings, the background loop, HTTP, and frames with provenance."""
