"""Long runs of vertices, made quick to draw."""

import numpy as np

from engine.arrays import Floats
from workbench.plots.frame import Frame
from workbench.plots.layers.base import CHUNK

MOST_VERTICES = 4_000


def traced(frame: Frame, x: Floats, y: Floats, ratio: float) -> tuple[Floats, Floats]:
    """In pixels. Of a long path's vertices in one column of pixels, only the first, extreme and last stay."""
    if len(x) > CHUNK:
        pieces = zip(*(np.array_split(each, 1 + len(x) // CHUNK) for each in (x, y)), strict=True)
        x, y = np.hstack([traced(frame, xs, ys, ratio) for xs, ys in pieces])
        return x, y
    x, y = frame.x.pixels(x), frame.y.pixels(y)
    if len(x) <= MOST_VERTICES:
        return x, y
    column = np.floor(np.clip(x, frame.rect.left() - 9, frame.rect.right() + 9) * ratio)
    column[np.isnan(y)] = np.nan  # a gap is a column of its own
    starts = np.flatnonzero(np.concatenate([[True], column[1:] != column[:-1]]))
    if 4 * len(starts) > len(x):
        return x, y
    stops = np.append(starts[1:], len(x)) - 1
    heights = y[starts], np.minimum.reduceat(y, starts), np.maximum.reduceat(y, starts), y[stops]
    return np.stack([x[starts], x[starts], x[stops], x[stops]], 1).ravel(), np.stack(heights, 1).ravel()


def length_in(frame: Frame, x: Floats, y: Floats) -> float:
    """About how many pixels of a path lie in the frame, which is what Qt's time goes on."""
    rect = frame.rect
    x, y = np.clip(x, rect.left(), rect.right()), np.clip(y, rect.top(), rect.bottom())
    return float(np.nansum(np.hypot(np.diff(x), np.diff(y))))
