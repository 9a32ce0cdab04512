"""The connection to Home Assistant, and the mirror of its home."""
