"""The rule book with its search."""
