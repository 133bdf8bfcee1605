"""Lays out the print kit. Lengths in this package are in millimetres, from the top left of a piece or a page."""
