"""The server behind `dynasty app`."""
