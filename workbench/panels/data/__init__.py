"""The data panel: the table, and every way to edit it."""

from workbench.panels.data.panel import DataPanel

__all__ = ["DataPanel"]
