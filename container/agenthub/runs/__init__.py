"""The engine: turns, runs, calls and pauses, and their journal."""
