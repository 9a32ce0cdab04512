"""The config document, and the variables that the hub starts from."""
