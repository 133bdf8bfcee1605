"""What cards, events and rules can do to a game, and the built-in ones."""
