"""What an action is, whom it may touch, and how risky it is."""
