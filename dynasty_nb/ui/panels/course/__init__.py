"""The course and the rule book, which the table can open."""
