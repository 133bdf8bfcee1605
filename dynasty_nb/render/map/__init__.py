"""The map of an edition. `layout` positions the cities, `labels` their names, and `renderer` draws the result."""
