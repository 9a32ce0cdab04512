"""The policies of profiles, as turns and previews both apply them."""
