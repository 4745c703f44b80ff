"""Sparsification: keep each row's few closest links, and the clusters fall apart by themselves."""

import numpy as np

from engine.algorithms.distances import Distance
from engine.algorithms.neighbours.graphs import Links, component_counts
from engine.arrays import Floats, Ints
from engine.data.sources import Source
from engine.data.table import Column, Table
from engine.runtime.lesson import Lazy, Lesson, Preset
from engine.stages import clusters
from engine.stages.clusters import Clustering
from engine.stages.plane import plane
from engine.stages.prepare import PREPARATION, Prepared, number_column
from engine.stages.proximity import GRAPH, K
from engine.text import _
from engine.views import (
    Axis,
    Bars,
    CurveHandle,
    Fact,
    Groups,
    LineHandle,
    Lines,
    Plot,
    Shades,
    Worked,
    figure,
    tex,
)
from engine.views.matrix import matrix_plot
from engine.views.neighbourhoods import keeps_distances, link_marks
from engine.views.scatter import Plane, scatter

MATRIX_ROWS = 200


def same_class(points: Prepared, target: Column | None, links: Links) -> float:
    """The share of links, among rows of known class, that stay within a class."""
    if target is None or not target.has_at_most(clusters.MOST_CLASSES):
        return np.nan
    codes = target.categories(points.rows)[0]
    known = links.where((codes[links.a] >= 0) & (codes[links.b] >= 0))
    return float(np.mean(codes[known.a] == codes[known.b])) if len(known) else np.nan


def graph(plane: Plane, links: Links, clustering: Clustering) -> Plot:
    colour = clusters.cluster_colour(clustering.labels, clustering.count, _("no link"))
    under = [link_marks(plane, links.a, links.b, clustering.labels)]
    caption = _("Each colour is a connected component.")
    return scatter(
        _("The sparsified graph"), plane, colour, under=under, caption=caption, equal=keeps_distances(plane)
    )


def matrix(points: Prepared, metric: Distance, links: Links, clustering: Clustering) -> Plot:
    """Above the diagonal every distance; below it only the kept ones. Many rows share a cell."""
    order = np.argsort(clustering.codes, kind="stable")
    size = min(len(order), MATRIX_ROWS)
    cell = np.argsort(order) * size // len(order)
    shown = points.x[order[-(-np.arange(size) * len(order) // size)]]
    distances = metric.between(shown, shown)
    kept = np.triu(np.ones((size, size), bool))
    kept[cell[links.a], cell[links.b]] = kept[cell[links.b], cell[links.a]] = True
    return matrix_plot(
        _("Proximity matrix, by component"),
        Shades(np.where(kept, distances, np.nan), _("Distance")),
        (),
        (),
        x_label=_("Row") if size == len(order) else _("Rows, in {count} bands", count=size),
        caption=_("Upper half: all entries. Lower half: kept."),
    )


def pieces(points: Prepared, search_depth: int, candidates: Links) -> Ints:
    return component_counts(len(points), candidates, np.arange(1, search_depth + 1))


def control(
    sample: Floats,
    metric: Distance,
    pieces: Lazy[Ints],
    neighbour_count: int,
    threshold: Lazy[float],
    *,
    rule: str,
) -> Plot:
    if rule != "threshold":
        counts = pieces()[: max(20, neighbour_count)]
        ks = np.arange(1, len(counts) + 1)
        bead = CurveHandle("k", ks.astype(float), counts.astype(float), ks, neighbour_count - 1)
        axes = Axis(K.label, integer=True), Axis(_("Connected components"), log=True)
        return Plot(_("Components against k"), *axes, [Lines(ks, counts)], [bead])
    apart = metric.between(sample, sample)[np.triu_indices(len(sample), 1)]
    counts, edges = np.histogram(apart, 60, (0, apart.max() or 1.0))
    colour = Groups((edges[:-1] < threshold()) - 1, palette="series")
    line = LineHandle("threshold", "x", threshold(), limits=(0, np.inf), label=figure(threshold(), 3))
    bars = Bars(edges[:-1], edges[1:], 0.0, counts / len(apart), colour=colour)
    title = _("Distances among {count:,} rows", count=len(sample))
    return Plot(title, Axis(_("Distance")), Axis(_("Share of pairs")), [bars], [line])


def pairs(points: Prepared) -> int:
    return len(points) * (len(points) - 1) // 2


def findings(links: Links, pairs: int, clustering: Clustering, same_class: float) -> list[Fact]:
    removed, count = 1 - len(links) / pairs, clustering.count + clustering.noise
    shown = min(removed, 0.9999) if len(links) else 1.0  # never rounded up to "all"
    summary = _(
        "{removed:.2%} of the links go, leaving {kept:,}. Connected components: {count:,}.",
        kept=len(links), removed=shown, count=count,
    )  # fmt: skip
    if not np.isnan(same_class):
        summary = _("{summary} Same class: {share:.1%}.", summary=summary, share=same_class)
    return [
        Fact("summary", _("Summary"), summary),
        Fact("edges", _("Links kept"), len(links)),
        Fact("removed", _("Share removed"), removed, f"{removed:.3%}"),
        Fact("components", _("Connected components"), count),
        Fact("isolated", _("Rows with no link"), clustering.noise),
        Fact("same_class", _("Share of links within a class"), same_class),
        *clusters.size_facts(clustering),
    ]


def working(points: Prepared, links: Links, pairs: int) -> list[Worked]:
    n, kept = len(points), len(links)
    return [
        Worked(
            _("Links in the full graph"),
            r"P = \frac{n(n-1)}{2}",
            rf"\frac{{{n} \times {n - 1}}}{{2}} = {tex(pairs)}",
        ),
        Worked(
            _("Share removed"),
            r"1 - \frac{|E|}{P}",
            rf"1 - \frac{{{tex(kept)}}}{{{tex(pairs)}}} = {tex(1 - kept / pairs)}",
        ),
    ]


def rows(table: Table, points: Prepared, clustering: Clustering, degrees: Ints) -> list[Column]:
    degree = number_column("links", degrees.astype(float), points.rows, len(table))
    return [*clusters.cluster_rows(table, points, clustering), degree]


NOISY = Source("shapes-in-noise")
LESSON = Lesson(
    "sparsify",
    stages=[*PREPARATION, plane, *GRAPH, clusters.silhouette, same_class, pieces, pairs],
    plots={_("Graph"): graph, _("Matrix"): matrix, _("Sparseness"): control, **clusters.CLUSTER_PLOTS},
    facts=[findings, clusters.quality_facts],
    working=working,
    sheets=clusters.CLUSTER_SHEETS,
    rows=rows,
    example=Source("moons", {"size": 200, "noise": 0.08}),
    example_settings={"scale": "none"},
    presets=[
        Preset(
            "sparse",
            _("Over 99% of the entries go"),
            _("Under 1% of the links remain, none between the arms: the two spirals come apart."),
            {"scale": "none", "k": 7},
            Source("spirals", {"size": 1000, "noise": 0.04}),
        ),
        Preset(
            "many",
            _("Too many links"),
            _("At k = 30 links cross the gap, and the moons are one component."),
            {"k": 30},
        ),
        Preset(
            "mutual",
            _("Mutual links shed noise"),
            _("Stray rows list the shapes but are not listed back. Plain k nearest joins three shapes."),
            {"scale": "none", "rule": "mutual", "k": 8},
            NOISY,
        ),
        Preset(
            "threshold",
            _("One threshold, two densities"),
            _("Two dense clusters are already joined while the sparse ones lie in pieces."),
            {"scale": "none", "rule": "threshold", "threshold": 0.5},
            Source("dense-and-sparse"),
        ),
    ],
    main=("rule", "k", "threshold"),
)
