"""The wake briefing."""
