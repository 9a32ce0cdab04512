"""Administering the hub itself: the account and its sessions, the set-up, and restoring a backup."""
