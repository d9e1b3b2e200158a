"""Reports, snapshots and notebooks that are fit to publish."""
