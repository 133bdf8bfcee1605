"""A position on the screen, as games, lessons and disputes all show it: the map, the hand and the targets."""
