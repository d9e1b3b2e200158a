"""Internal: the CC98 forum as asynchronous queries that return frames."""
