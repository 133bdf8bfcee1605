"""Reads a folder of pupils' notebooks and scripts, and runs each in a Jupyter kernel of its own.

`folder` finds the files, `runner` runs them, and `recorder` collects the results inside each kernel. Both marking and
tournaments use this package; what a mark means is left to `teach.exercises`.
"""
