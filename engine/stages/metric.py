"""The choice of distance, shared by every lesson that has one."""

from typing import Annotated

from engine.algorithms.distances import EUCLIDEAN, Distance
from engine.errors import Fix, InputError
from engine.runtime.parameters import Choice, Number
from engine.runtime.reporting import warn
from engine.stages.prepare import Prepared
from engine.text import _

METRICS = {
    "euclidean": _("Euclidean"),
    "manhattan": _("Manhattan"),
    "chebyshev": _("Sup-distance"),
    "minkowski": _("Minkowski"),
    "cosine": _("Cosine"),
    "pearson": _("Pearson"),
}
USE_EUCLIDEAN = Fix(_("Use Euclidean distance"), {"metric": "euclidean"})

Metric = Annotated[
    str,
    Choice(
        _("Distance"),
        _("How unlike two rows are. Cosine and Pearson compare their patterns and ignore their sizes."),
        options=METRICS,
    ),
]
MinkowskiP = Annotated[
    float,
    Number(
        _("Minkowski p"),
        _("1 is Manhattan and 2 Euclidean; a large p approaches the sup-distance."),
        low=1,
        high=10,
        maximum=20,
        log=True,
        when=lambda metric: metric == "minkowski",
    ),
]


def metric(points: Prepared, *, metric: Metric = "euclidean", minkowski_p: MinkowskiP = 3.0) -> Distance:
    distance = Distance(metric, minkowski_p)
    fewest = {"cosine": 2, "pearson": 3}.get(metric, 1)
    if points.x.shape[1] < fewest:
        raise InputError(
            _(
                "{metric} distance needs at least {count} features. Add some, or choose another distance.",
                metric=METRICS[metric],
                count=fewest,
            ),
            USE_EUCLIDEAN,
        )
    if distance.order > 2 and metric == "minkowski" and _overflows(points, minkowski_p):
        raise InputError(
            _("These values are too large to raise to the power p. Standardise them."),
            Fix(_("Standardise"), {"scale": "standard"}),
        )
    if flat := int(distance.undefined(points.x).sum()):
        warn(_("{count:,} rows have no direction, so they are put at distance 1 from the rest.", count=flat))
    return distance


def _overflows(points: Prepared, p: float) -> bool:
    return points.x.max() - points.x.min() > 1e290 ** (1 / p)


def euclidean() -> Distance:
    """Stands in for `metric` in a lesson that offers no choice: `("metric", euclidean)`."""
    return EUCLIDEAN
