"""The referee for a real table."""
