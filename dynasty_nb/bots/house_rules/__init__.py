"""How our bots play under users' rules.

A move is valued by the usual formulas, and then corrected by the difference between a trial with the rules and one
without. So a rule that changes nothing changes no move, and one that changes little changes few.

`rules_profile` plays a short game once for each set of rules, to learn what a coin adds to the score, who are partners,
and which actions need trials at all. Nothing that is cached depends on the games played before, so results do not
depend on the number of worker processes.
"""
