"""What the integration's services, entities and events need. The conversation key opens it."""
