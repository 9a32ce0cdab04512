"""A conversation written out as a file."""
