"""Quick ways for our own bots to read a game. They skip the checks and copies that protect a `View`."""
