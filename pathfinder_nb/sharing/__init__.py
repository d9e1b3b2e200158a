"""Reports and notebooks that are safe to publish."""
