"""Varies one parameter: `sweep` shows its effect, and `tune` finds the value that meets a target."""
