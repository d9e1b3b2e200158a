"""Internal: the magics, the command line and the MCP server. They parse, call and display."""
