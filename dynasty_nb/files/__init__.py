"""The file formats (editions, agreements and saves), tolerant reading, and the one safe way to write a file.

Nothing here knows where a user's files are; that is the job of `workspace`.
"""
