"""Internal: who may change the board, and how."""
