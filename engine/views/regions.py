"""A classifier's answer at every point of a plane."""

import numpy as np

from engine.arrays import Floats, Ints
from engine.text import _
from engine.views.contours import contours
from engine.views.marks import Groups, Image, Lines, Mark, Points
from engine.views.plot import Viewport

GRID = (160, 128)
OVERHANG = 0.04  # past the viewport, so that a small pan shows no bare edge


def grid_over(viewport: Viewport, size: tuple[int, int] = GRID) -> tuple[Floats, Floats]:
    x0, x1, y0, y1 = viewport
    dx, dy = OVERHANG * (x1 - x0), OVERHANG * (y1 - y0)
    return np.linspace(x0 - dx, x1 + dx, size[0]), np.linspace(y0 - dy, y1 + dy, size[1])


def _softened(z: Floats) -> Floats:
    """A small blur, which takes the grid's steps out of a hard border and leaves a straight one in place."""
    z = z.copy()
    z[..., 1:-1, :] = (z[..., :-2, :] + z[..., 1:-1, :] + z[..., 2:, :]) / 3
    z[..., 1:-1] = (z[..., :-2] + z[..., 1:-1] + z[..., 2:]) / 3
    return z


def borders(xs: Floats, ys: Floats, scores: Floats) -> tuple[Floats, Floats]:
    """Where the winner of scores[y, x, class] changes."""
    layers = _softened(np.ascontiguousarray(np.moveaxis(scores, 2, 0), np.float32))
    layers = layers[(layers == layers.max(axis=0)).any(axis=(1, 2))]
    lines = [np.empty((2, 0))]
    for index in range(len(layers) - 1):
        # Of equal scores the first wins, as it does in a prediction.
        rivals = np.maximum(
            layers[:index].max(axis=0, initial=0) + 1e-6, layers[index + 1 :].max(axis=0) - 1e-6
        )
        lines.append(np.array(contours(xs, ys, layers[index] - rivals, [0.0])))
    x, y = np.concatenate(lines, axis=1)
    return x, y


def shading(xs: Floats, ys: Floats, scores: Floats) -> Image:
    """The winner's colour, stronger where it is surer."""
    chance = 1 / scores.shape[2]
    winner = scores.argmax(axis=2)
    sureness = (np.take_along_axis(scores, winner[..., None], 2)[..., 0] - chance) / (1 - chance)
    dx, dy = (xs[1] - xs[0]) / 2, (ys[1] - ys[0]) / 2
    return Image(
        (xs[0] - dx, xs[-1] + dx, ys[0] - dy, ys[-1] + dy),
        colour=Groups(winner.astype(np.int16)),
        strength=(0.2 + 0.8 * sureness).astype(np.float32),
        opacity=0.3,
        smooth=True,
        backdrop=True,
    )


def region_marks(xs: Floats, ys: Floats, scores: Floats) -> list[Mark]:
    return [
        shading(xs, ys, scores),
        Lines(*borders(xs, ys, scores), colour="ink", width=1.5, opacity=0.75, backdrop=True),
    ]


def wrong_rings(x: Floats, y: Floats, rows: Ints | None = None) -> Points:
    """Smaller and fainter where there are many, so that they do not bury the classes' colours."""
    size, opacity = (13, 0.6) if len(x) <= 60 else (9, 0.35) if len(x) <= 400 else (None, 0.2)
    return Points(
        x,
        y,
        colour="ink",
        shape="circle",
        hollow=True,
        size=size,
        opacity=opacity,
        rows=rows,
        legend=_("misclassified"),
    )
