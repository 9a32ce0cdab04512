"""Stored turns as replays: reading them, rating them, and trying them against another config."""
