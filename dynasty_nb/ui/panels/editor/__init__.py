"""The editor for a user's own edition, with a live map."""
