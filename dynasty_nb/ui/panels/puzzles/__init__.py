"""The puzzles: a choice of theme and difficulty, and one position after another."""
