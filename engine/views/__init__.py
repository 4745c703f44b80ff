"""Plots, tables and facts as plain data. These types need only NumPy; builders live in submodules."""

from engine.views.handles import CurveHandle, Handle, LineHandle, PointsHandle
from engine.views.marks import (
    Area,
    Bars,
    Groups,
    Image,
    Labels,
    Lines,
    Mark,
    Members,
    Points,
    Rule,
    Segments,
    Shades,
    hue,
)
from engine.views.plot import Axis, Plot, Viewport
from engine.views.results import Fact, Sheet, Timeline, Worked, figure, p_figure, telling_digits, tex

__all__ = [
    "Area", "Axis", "Bars", "CurveHandle", "Fact", "Groups", "Handle", "Image", "Labels", "LineHandle",
    "Lines", "Mark", "Members", "Plot", "Points", "PointsHandle", "Rule", "Segments", "Shades", "Sheet",
    "Timeline", "Viewport", "Worked", "figure", "hue", "p_figure", "telling_digits", "tex",
]  # fmt: skip
