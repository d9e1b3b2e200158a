"""How far a record has come towards a degree."""
