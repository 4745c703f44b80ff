"""Lecture notes, sample data and translations."""

from pathlib import Path

ROOT = Path(__file__).parent
