"""The rules of the game, in pure Python. Imports nothing else from the package."""
