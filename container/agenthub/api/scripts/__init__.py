"""The script API, and the routes for routines."""
