"""Internal: the magics' commands. Each calls the api and displays the result."""
