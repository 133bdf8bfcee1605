"""The contents of the tutorial and of the disputes notebook, which show what the reader has done."""
