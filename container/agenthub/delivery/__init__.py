"""Gets a message to people: on a satellite, a player, a phone or in Home Assistant."""
