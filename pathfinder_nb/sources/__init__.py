"""Internal: one folder a source. None knows another."""
