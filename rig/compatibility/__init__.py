"""Records what a release stores and offers, and finds what a later one has broken."""
