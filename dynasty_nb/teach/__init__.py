"""Lessons, disputes, the rule book and the referee, as data and checks. No widgets."""
