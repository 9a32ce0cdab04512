"""Uploaded files: keeping them, reading them and searching them; and conversations written out as files."""
