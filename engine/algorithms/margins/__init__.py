"""Separating hyperplanes: which labellings they reach, and the widest margin."""
