"""The pages: signing in, the set-up wizard and the dashboard."""
