"""The SSE against k, for the lessons that draw an elbow."""

from dataclasses import dataclass

import numpy as np

from engine.algorithms.clustering.elbow import best_for_each_k, knee
from engine.algorithms.clustering.kmeans import distinct_rows
from engine.arrays import Floats, Ints
from engine.runtime.reporting import checkpoint, warn
from engine.text import _
from engine.views import Axis, CurveHandle, Labels, Lines, Mark, Plot, Points


@dataclass(frozen=True)
class Curve:
    sses: Floats  # for k = 1, 2 ...
    centres: tuple[Floats, ...]
    restarts: int
    rows: int

    @property
    def ks(self) -> Ints:
        return np.arange(1, len(self.sses) + 1)

    @property
    def knee(self) -> int:
        """Sought among clusters of two rows or more: past that, the SSE only plunges towards zero."""
        return knee(self.sses[: max(self.rows // 2 + 1, 3)])


def sse_curve(x: Floats, most: int, restarts: int, seed: int) -> Curve:
    """Up to k = `most`, or to the number of different rows."""

    def so_far() -> Curve:
        return Curve(
            np.array([run.sse for run in best]), tuple(run.centres[-1] for run in best), restarts, len(x)
        )

    for done, best in best_for_each_k(x, distinct_rows(x, most), restarts, seed):
        checkpoint(done, so_far if best and done < 1 else None)
    if stopped := [k for k, run in enumerate(best, 1) if not run.converged]:
        warn(_("k-means had not converged at k = {k}, so that SSE is a little high.", k=stopped[0]))
    return so_far()


def elbow_plot(curve: Curve, k: int, *over: Mark) -> Plot:
    """The curve with its knee named, and a bead at `k` to drag."""
    ks, sses = curve.ks, curve.sses
    bend = [curve.knee], [sses[curve.knee - 1]]
    return Plot(
        _("The elbow"),
        Axis(_("Clusters k"), integer=True),
        Axis("SSE", limits=(-0.06 * sses[0], 1.08 * sses[0] or 1.0)),
        [
            Lines(ks, sses),
            Points(ks, sses, size=6, details={"k": ks, "SSE": sses}, picks={"k": ks}),
            Points(*bend, colour="warning", hollow=True, size=20),
            Labels(bend[0], [bend[1][0] + 0.13 * sses[0]], [_("knee")], colour="warning", anchor="right"),
            *over,
        ],
        [CurveHandle("k", ks.astype(float), sses, ks, min(k, len(ks)) - 1)],
        caption=_("Best of {count} runs for each k", count=curve.restarts)
        if curve.restarts > 1
        else _("One run for each k"),
    )
