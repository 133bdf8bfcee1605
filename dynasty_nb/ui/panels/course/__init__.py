"""The course: lessons with exercises, the figures that illustrate them, and the test."""
