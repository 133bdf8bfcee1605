"""Pictures: the map and charts with matplotlib; cards, tracks and the timeline as HTML."""
