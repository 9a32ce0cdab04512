"""Connections to the MCP servers that the user configured."""
