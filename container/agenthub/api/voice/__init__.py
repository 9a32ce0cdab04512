"""The conversation API: REST, SSE and WebSocket."""
