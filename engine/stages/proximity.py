"""The sparsified proximity graph: which links are kept, and the components that they make."""

from typing import Annotated

import numpy as np

from engine.algorithms.clustering.labels import NOISE
from engine.algorithms.distances import Distance
from engine.algorithms.neighbours.density import knee
from engine.algorithms.neighbours.graphs import Links, components, links_within, nearest_links
from engine.algorithms.neighbours.search import Neighbours, count_within, nearest
from engine.arrays import Floats, Ints
from engine.errors import Fix, InputError
from engine.runtime.lesson import Lazy
from engine.runtime.parameters import Choice, Integer
from engine.runtime.reporting import checkpoint
from engine.stages.clusters import Clustering
from engine.stages.metric import metric
from engine.stages.neighbours import (
    MOST_LINKS,
    MOST_ROWS,
    possible_k,
    radius_kind,
    search,
    search_depth,
    short,
)
from engine.stages.prepare import Prepared, refuse_above
from engine.text import _

RULE = Choice(
    _("Keep links to"),
    _("Mutual keeps a link only if each row is among the other's k nearest."),
    options={
        "knn": _("k nearest"),
        "mutual": _("Mutual k nearest"),
        "threshold": _("All close rows"),
    },
)
K = Integer(
    _("Neighbours k"),
    _("How many of its nearest rows each row keeps a link to."),
    low=1, high=40, maximum=1000, when=lambda rule: rule != "threshold",
)  # fmt: skip
THRESHOLD = radius_kind(
    _("Longest link"),
    _("Links longer than this, after scaling, are cut. Empty leaves most rows a few links."),
    auto=lambda threshold: threshold,
    when=lambda rule: rule == "threshold",
)
SAMPLED_ROWS = 400


def sample(points: Prepared) -> Floats:
    refuse_above(MOST_ROWS, len(points))
    return points.x[:: -(-len(points) // SAMPLED_ROWS)]


def threshold(
    points: Prepared,
    sample: Floats,
    metric: Distance,
    *,
    threshold: Annotated[float | None, THRESHOLD] = None,
) -> float:
    if threshold is not None:
        return threshold
    return short(knee(nearest(points.x, sample, 6, metric, checkpoint).distances[:, -1]))


def within_threshold(points: Prepared, metric: Distance, threshold: float) -> Ints:
    """How many links the threshold leaves each row."""
    counts = count_within(points.x, None, threshold, metric, checkpoint)
    if counts.max() * len(points) > MOST_LINKS:
        raise InputError(
            _("This threshold leaves a row {count:,} links, too many to hold. Lower it.", count=counts.max()),
            Fix(_("Keep the k nearest instead"), {"rule": "knn"}),
        )
    return counts


def neighbour_count(
    points: Prepared,
    within_threshold: Lazy[Ints],
    *,
    rule: Annotated[str, RULE] = "knn",
    k: Annotated[int, K] = 7,
) -> int:
    return possible_k(max(int(within_threshold().max()), 1) if rule == "threshold" else k, points)


def candidates(search: Neighbours, *, rule: str) -> Links:
    """Every link that the search reaches, valued by the least k or threshold that keeps it."""
    return (
        links_within(search, np.inf)
        if rule == "threshold"
        else nearest_links(search, rule == "mutual", checkpoint)
    )


def links(candidates: Links, neighbour_count: int, threshold: Lazy[float], *, rule: str) -> Links:
    return candidates.where(candidates.values <= (threshold() if rule == "threshold" else neighbour_count))


def degrees(points: Prepared, links: Links) -> Ints:
    return np.bincount(np.r_[links.a, links.b], minlength=len(points))


def clustering(links: Links, degrees: Ints) -> Clustering:
    return Clustering.numbered(np.where(degrees > 0, components(len(degrees), links.a, links.b), NOISE))


GRAPH = (
    metric, sample, threshold, within_threshold, neighbour_count, search_depth, search, candidates, links,
    degrees, clustering,
)  # fmt: skip
