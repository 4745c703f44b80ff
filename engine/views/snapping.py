"""Round numbers for a handle to stop at, so that a drag writes 2.35 and not 2.3481927."""

import math

import numpy as np

from engine.views.handles import LineHandle


def round_numbers(low: float, high: float) -> list[float]:
    """Between 100 and 1,000 evenly spaced round numbers from `low` to `high`."""
    digits = 2 - math.floor(math.log10((high - low) or 1.0))
    steps = np.arange(math.ceil(low * 10.0**digits), math.floor(high * 10.0**digits) + 1, dtype=float)
    return (steps * 10.0**-digits).round(digits).tolist() or [low]


def snapping_handle(parameter: str, position: float, low: float, high: float, label: str) -> LineHandle:
    """An upright line that writes its own position."""
    stops = round_numbers(low, high)
    return LineHandle(parameter, "x", position, limits=(low, high), lookup=(stops, stops), label=label)
