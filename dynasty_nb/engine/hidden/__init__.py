"""What a seat can tell of the cards that it does not see, and imagined games that agree with that."""
