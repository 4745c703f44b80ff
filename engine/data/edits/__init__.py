"""Edits, as functions from a table to a new table. They need only NumPy, and share what they leave alone."""
