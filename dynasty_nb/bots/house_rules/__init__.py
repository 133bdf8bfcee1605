"""Playing under users' rules.

A move is valued as in the plain game, and then corrected by the difference that the rules make in a trial. So a rule
that changes nothing changes no move, and one that changes little changes few.
"""
