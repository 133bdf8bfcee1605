"""The family's agreement as a form, and its printable rule sheet."""
