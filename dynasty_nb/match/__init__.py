"""A game at a table, with no widgets: seats, turns, bots, undo, autosave, and what each seat may see."""
