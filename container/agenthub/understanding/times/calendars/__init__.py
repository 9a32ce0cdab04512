"""Sentences about calendars. The English sentences/events.toml explains their tags."""
