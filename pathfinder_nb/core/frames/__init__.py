"""Internal: what columns mean, and frames with provenance."""
