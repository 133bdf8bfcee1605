"""Questions about a number: what it does, and what it should be."""
