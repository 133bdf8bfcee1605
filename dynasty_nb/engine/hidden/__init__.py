"""What a seat knows about the cards that it cannot see, and sampled games that are consistent with that.

`knowledge` reads from the log which cards have moved, and which cards each player cannot hold. `constrained_deal` deals
the hidden cards within those limits, tracking those that were passed between players. `sampling` builds the state, and
under users' rules checks the guess by running those rules again.
"""
