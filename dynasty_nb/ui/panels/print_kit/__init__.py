"""The print kit and the form that makes it."""
