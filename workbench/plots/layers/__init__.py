"""One renderer for each kind of mark."""

from typing import Any

from engine.views import Area, Bars, Image, Labels, Lines, Mark, Points, Rule, Segments
from workbench.plots.layers.base import Layer
from workbench.plots.layers.fills import AreaLayer, BarsLayer
from workbench.plots.layers.image import ImageLayer
from workbench.plots.layers.labels import LabelsLayer
from workbench.plots.layers.points import PointsLayer
from workbench.plots.layers.strokes import LinesLayer, RuleLayer, SegmentsLayer

LAYERS: dict[type[Mark], type[Layer[Any]]] = {
    Area: AreaLayer,
    Bars: BarsLayer,
    Image: ImageLayer,
    Labels: LabelsLayer,
    Lines: LinesLayer,
    Points: PointsLayer,
    Rule: RuleLayer,
    Segments: SegmentsLayer,
}
