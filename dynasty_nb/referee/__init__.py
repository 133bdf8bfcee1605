"""The referee's model: scoring a game played on a real table, storing the score, and answering queries."""
