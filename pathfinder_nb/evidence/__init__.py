"""The evidence store, references to it, and the check of typed figures."""
