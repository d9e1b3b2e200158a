"""Internal: the CC98 forum's endpoints as asynchronous queries that return frames."""
