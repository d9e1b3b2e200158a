"""What a model needs: its tools, the loop that runs it, MCP and evaluation."""
