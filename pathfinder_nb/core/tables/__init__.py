"""Tables as people save them: CSV, xlsx or JSON Lines, gzipped or not, from a path or a URL."""
