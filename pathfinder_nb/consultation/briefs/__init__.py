"""Internal: fixed research recipes that fill the board from data alone."""
