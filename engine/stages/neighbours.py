"""Each row's nearest other rows, searched once for a whole range of k."""

from engine.algorithms.distances import Distance
from engine.algorithms.neighbours.search import Neighbours, nearest, rounded_up
from engine.errors import InputError
from engine.runtime.reporting import checkpoint, inform
from engine.stages.metric import metric
from engine.stages.prepare import Prepared, refuse_above
from engine.text import _

MOST_ROWS = 200_000
MOST_LINKS = 20_000_000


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
