"""Internal: statistics and prerequisites. Frames go in, and frames or values come out."""
