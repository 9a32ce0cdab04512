"""What an admin does with the caches: browsing, removing, exporting and importing."""
