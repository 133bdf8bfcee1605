"""The lessons for a class: marking answers and bots, the lessons' figures, and the gradebook.

Users get its public names from `dynasty_nb.teach.exercises`.
"""
