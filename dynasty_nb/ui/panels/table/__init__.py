"""A whole game on the screen: the table, the set-up form and the replay."""
