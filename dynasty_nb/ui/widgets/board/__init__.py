"""The widgets that show a position and take a move, shared by games, lessons and disputes."""
