"""Runs that a model drives."""
