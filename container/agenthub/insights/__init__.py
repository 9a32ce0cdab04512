"""What the hub has done and how it fares: conversations, traces, analytics, health and the log."""
