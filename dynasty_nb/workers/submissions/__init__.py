"""Reads a folder or a zip file of pupils' notebooks and scripts, and runs each file in a process of its own.

    listing      the files and folders that were handed in, with zip files unpacked by `archives`
    pupils       which of them are whose; `groups` and `names` find the folders that hold several pupils
    runner       runs them all; `process` runs one within its limits, and `stored_results` keeps what is finished
    results      what one file gave

    program      what that process runs: an IPython shell that takes the file's `statements` one at a time
    recorder     writes its marks and errors, and `bot_choice` its bots

Both marking and tournaments use this package; what a mark means is left to `teach.exercises`.
"""
