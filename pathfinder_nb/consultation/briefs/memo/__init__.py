"""An advisor's memo on one subject."""
