"""The HTTP and WebSocket surfaces: wire models and no rules."""
