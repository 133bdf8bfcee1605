"""The panels around the table, and the pages to print."""
