"""The map: where cities, waters and words go, and the layers that are drawn from that."""
