"""Tools for an assistant that runs elsewhere. They know nothing of any protocol."""
