"""The explorer: filter and read reviews or forum hits."""
