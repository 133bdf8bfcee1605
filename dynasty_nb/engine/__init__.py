"""The rules of the game and nothing else: no file, no wording, no picture."""
