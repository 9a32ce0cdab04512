"""Who administers the hub: the account, its sessions, and the set-up that creates it."""
