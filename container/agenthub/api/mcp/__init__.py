"""The MCP server: a view on the same actions and runs as the script API."""
