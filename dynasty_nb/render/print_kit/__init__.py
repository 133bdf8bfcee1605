"""The game on paper. Lengths here are in millimetres, from the top left of a piece or a page."""
