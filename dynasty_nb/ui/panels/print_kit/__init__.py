"""The form that makes the print kit."""
