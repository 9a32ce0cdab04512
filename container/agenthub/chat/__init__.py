"""Written conversations: a second view on the runs, the journal and its events."""
