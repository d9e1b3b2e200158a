"""Internal: a notebook made fit to publish, in a folder that Binder can launch."""
