"""Internal: how a source and its queries are declared, and what derives from them."""
