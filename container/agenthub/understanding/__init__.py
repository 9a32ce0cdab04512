"""Text to plan. Nothing here has an effect."""
