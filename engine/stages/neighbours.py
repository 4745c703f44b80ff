"""Each row's nearest other rows, searched once for a whole range of k."""

from collections.abc import Callable

import numpy as np

from engine.algorithms.distances import Distance
from engine.algorithms.neighbours.search import Neighbours, nearest, rounded_up
from engine.arrays import Ints
from engine.errors import InputError
from engine.runtime.parameters import Number
from engine.runtime.reporting import checkpoint, inform
from engine.stages.metric import metric
from engine.stages.prepare import Prepared, refuse_above
from engine.text import _

MOST_ROWS = 200_000
MOST_LINKS = 20_000_000
SPAN_ROWS = 200


def possible_k(k: int, points: Prepared) -> int:
    """k, or as many other rows as there are."""
    if len(points) < 3:
        raise InputError(_("Comparing rows with their neighbours needs at least 3 rows."))
    if k >= len(points):
        inform(_("only {count} neighbours, as there are no more rows", count=len(points) - 1))
    return min(k, len(points) - 1)


def search_depth(points: Prepared, neighbour_count: int) -> int:
    """A plain number, so the search is cached on it and not on k. The lesson gives `neighbour_count`."""
    refuse_above(min(MOST_ROWS, MOST_LINKS // max(neighbour_count, 1)), len(points))
    return min(rounded_up(neighbour_count, len(points)), len(points) - 1)


def search(points: Prepared, metric: Distance, search_depth: int) -> Neighbours:
    return nearest(points.x, None, search_depth, metric, checkpoint)


def neighbours(search: Neighbours, neighbour_count: int) -> Neighbours:
    return search.first(neighbour_count)


NEIGHBOURS = (metric, search_depth, search, neighbours)


def chosen_place(points: Prepared, selection: Ints) -> int:
    """Which prepared row is the first one selected; -1 if none is. Only a change of it redraws anything."""
    places = np.flatnonzero(np.isin(points.rows, selection))
    return int(places[0]) if len(places) else -1


def distance_span(points: Prepared, metric: Distance) -> tuple[float, float]:
    """Ends for the slider of a radius: from close neighbours to far across the data, judged on a few rows."""
    between = metric.between(*[points.x[:: -(-len(points) // SPAN_ROWS)]] * 2)
    apart = between[between > 0]
    if len(apart) == 0:
        return 0.01, 1.0
    close = np.quantile(apart, 0.002) * min(SPAN_ROWS / len(points), 1) ** 0.5 / 2
    return short(close), short(apart.max() * 0.7)


def radius_kind(
    label: str, help: str, auto: Callable[..., float], when: Callable[..., bool] | None = None
) -> Number:
    return Number(
        label,
        help,
        low=0.01,
        high=10,
        minimum=0,
        maximum=1e150,
        log=True,
        span=distance_span,
        auto=auto,
        when=when,
    )


def short(distance: float) -> float:
    """To three digits, and never less, so that rows exactly that far stay within."""
    return float(f"{distance * 1.005:.3g}")
