"""Plays many games between bots to answer questions: simulation, comparison, diagnosis, tuning and tournaments."""
