"""What is made from a game that has been played: its record, and a branch under other rules."""
