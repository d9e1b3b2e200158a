"""An MCP server, for people who already have an assistant."""
