"""The chat API, under /api/agents."""
