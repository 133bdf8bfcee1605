"""Builds the static website."""
