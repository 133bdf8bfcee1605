"""The viewer for saved games."""
