"""Simulation, statistics and their plots."""
