"""The app: a front page and every other panel under tabs."""
