"""Teaching material with no widgets: the tutorial, the exercises, and explanations of hints, moves and results."""
