"""Runs each plugin in a process of its own, where it can hang or crash and harm nothing else."""
