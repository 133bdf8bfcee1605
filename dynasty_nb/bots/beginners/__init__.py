"""The bots "novice" and "casual", which overlook things as people do.

`attention` says what each level notices, and how often. `limits` rules out the moves that no person would make.
`bot` picks the best of the others by what it has noticed, so no move is picked at random.
"""
