"""The Python that runs only in a website visitor's browser. The rules and panels are the same as on the desktop."""
