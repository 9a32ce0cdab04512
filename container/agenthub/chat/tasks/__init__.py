"""Background tasks: runs that nobody waits for, each in a conversation of its own."""
