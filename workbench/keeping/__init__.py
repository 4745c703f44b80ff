"""Saving, opening and recovering the project."""
