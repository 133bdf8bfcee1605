"""A variant: `Rules` as a Python file, with the code of the user's own rules.

`writer` makes one from rules in memory. `runner` is the only code that runs one. Call it only for a file that was named
on the command line, and never for an upload or for a file that was found in a folder.
"""
