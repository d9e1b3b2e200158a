"""Internal: the fictional campus, and the stand-ins for both services that serve it."""
