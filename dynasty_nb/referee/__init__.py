"""The referee's model, for a game played with real cards and dice.

`scorekeeper` runs the engine's own actions on a `board` with no hands, and asks for the `secrets` that they need.
`physical_table` is the table that those actions get, and `board_views` makes views and scores of a board.
`score_sheet` stores the score, `finished_games` keeps each game that has ended, and `queries` answers questions about a
position.
"""
