"""Downloading, uploading and deleting the user's files."""
