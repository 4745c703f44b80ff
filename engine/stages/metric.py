"""The choice of distance, shared by every lesson that has one."""

from typing import Annotated

from engine.algorithms.distances import EUCLIDEAN, Distance
from engine.arrays import Floats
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
FEWEST_FEATURES = {"cosine": 2, "pearson": 3}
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
    fewest = FEWEST_FEATURES.get(metric, 1)
    if points.x.shape[1] < fewest:
        raise InputError(
            _(
                "{metric} distance needs at least {count} features. Add some, or choose another distance.",
                metric=METRICS[metric],
                count=fewest,
            ),
            USE_EUCLIDEAN,
        )
    if _overflows(points.x, distance):
        raise InputError(
            _("These values are too large to raise to the power p. Standardise them."),
            Fix(_("Standardise"), {"scale": "standard"}),
        )
    if flat := int(distance.undefined(points.x).sum()):
        warn(_("{count:,} rows have no direction, so they are put at distance 1 from the rest.", count=flat))
    return distance


def _overflows(x: Floats, distance: Distance) -> bool:
    return distance.name == "minkowski" and x.max() - x.min() > 1e290 ** (1 / distance.p)


def usable_distances(x: Floats, minkowski_p: float) -> list[Distance]:
    """Those that `metric` would accept for these rows."""
    distances = [
        Distance(name, minkowski_p) for name in METRICS if x.shape[1] >= FEWEST_FEATURES.get(name, 1)
    ]
    return [distance for distance in distances if not _overflows(x, distance)]


def euclidean() -> Distance:
    """Stands in for `metric` in a lesson that offers no choice: `("metric", euclidean)`."""
    return EUCLIDEAN
