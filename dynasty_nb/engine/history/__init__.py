"""What is made from a game that has been played: its record, a branch under other rules, and its changes of memory."""
