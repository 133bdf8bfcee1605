"""The new-game form, and the table that it starts."""
