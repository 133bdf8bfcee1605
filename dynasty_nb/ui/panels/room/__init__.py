"""A room, as its host or one of its guests sees it."""
