"""The referee's model, for a game played with real cards and dice.

`scorekeeper` runs the engine's own actions with no hands, `score_sheet` stores the score, and `queries` answers
questions about a position.
"""
