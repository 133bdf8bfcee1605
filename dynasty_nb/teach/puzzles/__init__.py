"""Puzzles: positions in which one move is clearly best, as far as the player to move can know.

- `puzzle` is one such position, and `themes` sorts it.
- `collection` has those that `tools/mine_puzzles.py` found in bots' games, and `own_mistakes` those from a review.
- `puzzle_queue` decides which comes next, and `judging` judges and explains an answer.
"""
