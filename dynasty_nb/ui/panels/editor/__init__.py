"""The editor: enter your own box, with a live map."""
