"""Understands, and answers, with Home Assistant's own sentence templates."""
