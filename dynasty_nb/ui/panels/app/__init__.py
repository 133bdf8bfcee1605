"""The app: a front page and every other panel in four places."""
