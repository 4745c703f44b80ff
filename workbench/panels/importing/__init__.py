"""Bringing data in: files, pasted cells and empty tables."""

from workbench.panels.importing.importer import Importer

__all__ = ["Importer"]
