"""Checks the arguments that the lab's functions share. It needs no pandas, as `ui.lab` uses it too."""
