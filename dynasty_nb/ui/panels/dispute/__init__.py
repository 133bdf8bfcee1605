"""The readings of one disputed rule, side by side."""
