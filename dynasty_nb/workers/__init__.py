"""Runs users' code in a process of its own, so that a bot that never returns can be stopped."""
