"""Real games as data: `playtests` sets them beside the bots' games, and `trick_frame` lists one game's tricks.

`sources` finds the games, `rows` measures them with the lab's code, and `report` and `plots` show them. It is a package
of its own because it needs both the lab and the referee.
"""
