"""A consultation: its log of events, its board, and its saved file."""
