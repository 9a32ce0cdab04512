"""Runs TypeScript in a process that can do nothing but ask the hub for calls."""
