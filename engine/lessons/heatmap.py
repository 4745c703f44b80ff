"""A clustered heatmap: put like rows together and like columns together, and blocks appear."""

from dataclasses import replace
from typing import Annotated

import numpy as np

from engine.algorithms.clustering.assignment import nearest_centre, squared_gaps
from engine.algorithms.clustering.hierarchy import Hierarchy
from engine.algorithms.clustering.kmeans import best_run, stable_order
from engine.algorithms.clustering.linkage import smoothed
from engine.algorithms.distances import Distance
from engine.arrays import Floats
from engine.data.sources import Source
from engine.data.table import Column, Table
from engine.errors import InputError
from engine.runtime.lesson import Lazy, Lesson, Preset
from engine.runtime.parameters import Choice, Integer
from engine.runtime.reporting import checkpoint, inform
from engine.stages import clusters as report
from engine.stages.kmeans import require_distinct
from engine.stages.linkage import linkage, linked, require_leaves
from engine.stages.metric import metric
from engine.stages.prepare import PREPARATION, Prepared, Scale, number_column
from engine.text import _
from engine.views import Fact, Groups, Plot, Shades, Sheet, Viewport, Worked, tex
from engine.views.heatmap import Side, clustered_heatmap
from engine.views.matrix import matrix_plot
from engine.views.scatter import colour_by

MOST_COLUMNS = 5000
MOST_UNSORTED_ROWS = 500
MOST_SMOOTHED_LEAVES = 400  # flipping the branches takes cubic time
KMEANS_RESTARTS = 10
RowsBy = Annotated[
    str,
    Choice(
        _("Group rows by"),
        _("A tree orders every row. k-means only groups them, and suits large tables."),
        options={"tree": _("A tree"), "kmeans": _("k-means")},
    ),
]
RowClusters = Annotated[
    int, Integer(_("Row clusters"), _("How many groups of rows to mark."), low=1, high=12, maximum=1000)
]
ColumnClusters = Annotated[
    int, Integer(_("Column clusters"), _("How many groups of columns to mark."), low=1, high=12, maximum=1000)
]
Colours = Annotated[
    str,
    Choice(
        _("Colour shows"),
        _("Row z-scores show each row's pattern, whatever its level. They change the colours only."),
        options={"values": _("Values"), "rows": _("Row z-scores")},
    ),
]


def _ordered(x: Floats, linkage: str, metric: Distance) -> Hierarchy:
    tree = linked(x, linkage, metric)
    return smoothed(tree, x, metric) if 2 < len(x) <= MOST_SMOOTHED_LEAVES else tree


def row_tree(points: Prepared, metric: Distance, linkage: str) -> Hierarchy:
    return _ordered(points.x, linkage, metric)


def column_tree(points: Prepared, metric: Distance, linkage: str) -> Hierarchy:
    if (width := points.x.shape[1]) > MOST_COLUMNS:
        raise InputError(
            _(
                "A heatmap takes at most {most:,} columns, not {count:,}. Choose fewer features.",
                most=MOST_COLUMNS,
                count=width,
            )
        )
    return _ordered(points.x.T, linkage, metric)


def row_side(
    points: Prepared,
    metric: Distance,
    row_tree: Lazy[Hierarchy],
    *,
    rows_by: RowsBy = "tree",
    clusters: RowClusters = 3,
) -> Side:
    if rows_by == "tree":
        require_leaves(row_tree(), clusters, "clusters")
        return Side.of_tree(row_tree(), clusters)
    if metric.order != 2:
        inform(_("k-means groups the rows by Euclidean distance"))
    x = metric.embed(points.x)
    require_distinct(x, clusters, "clusters")
    centres = best_run(x, clusters, KMEANS_RESTARTS, [0], checkpoint).centres[-1]
    centres = centres[stable_order(x, centres)]
    labels = nearest_centre(x, centres)
    return Side(np.lexsort((squared_gaps(x, centres, labels), labels)), labels, clusters, None)


def column_side(column_tree: Hierarchy, *, column_clusters: ColumnClusters = 3) -> Side:
    return Side.of_tree(column_tree, min(column_clusters, column_tree.leaves))


def clustering(row_side: Side) -> report.Clustering:
    return report.Clustering(row_side.labels, row_side.count)


def shades(points: Prepared, *, colours: Colours = "values", scale: Scale = "standard") -> Shades:
    """Missing values stay missing. The colours stop short of the extreme 1%, which would pale the rest."""
    values, label = points.x.copy(), _("z-score") if scale == "standard" else _("Value")
    if colours == "rows":
        spread = values.std(axis=1, keepdims=True)
        values, label = (
            (values - values.mean(axis=1, keepdims=True)) / np.where(spread > 0, spread, 1),
            _("Row z-score"),
        )
    low, high = np.quantile(values[:: -(-values.size // 1_000_000)], [0.01, 0.99]).tolist()
    for feature, part in enumerate(points.encoder.origin):
        values[points.encoder.parts[part].column.missing[points.rows], feature] = np.nan
    if low < 0 < high:
        return Shades(values, label, "diverging", (-max(-low, high), max(-low, high)))
    return Shades(values, label, limits=(low, high))


def heatmap(
    table: Table,
    target: Column | None,
    points: Prepared,
    shades: Shades,
    row_side: Side,
    column_side: Side,
    clustering: report.Clustering,
    viewport: Viewport | None,
) -> Plot:
    by_class = colour_by(target, points.rows)
    classes = [by_class] if isinstance(by_class, Groups) and by_class.names else []
    plot = clustered_heatmap(
        shades,
        row_side,
        column_side,
        points.rows,
        lambda row: table.row_name(points.rows[row]),
        points.encoder.names,
        [*classes, clustering.colour],
        viewport,
    )
    if target is None or not classes or plot.caption:
        return plot
    return replace(plot, caption=_("The strips show each row's cluster and {name}.", name=target.name))


def unsorted(table: Table, points: Prepared, shades: Shades) -> Plot:
    shown = points.rows[:MOST_UNSORTED_ROWS]
    return matrix_plot(
        _("In the table's order"),
        replace(shades, values=shades.values[: len(shown)]),
        [table.row_name(row) for row in shown],
        points.encoder.names,
        caption=_("The first {count} rows", count=len(shown)) if len(shown) < len(points) else "",
    )


def sums_of_squares(points: Prepared, row_side: Side, column_side: Side) -> Floats:
    """Of the cells about their block's mean, and about the grand mean."""
    centred = points.x - points.x.mean()
    blocks = (row_side.labels[:, None] * column_side.count + column_side.labels).ravel()
    between = (np.bincount(blocks, centred.ravel()) ** 2 / np.maximum(np.bincount(blocks), 1)).sum()
    total = np.square(centred).sum()
    return np.array([max(total - between, 0.0), total])


def explained(sums_of_squares: Floats) -> float:
    within, total = sums_of_squares.tolist()
    return 1 - within / total if total else 0.0


def findings(row_side: Side, column_side: Side, explained: float) -> list[Fact]:
    summary = _(
        "The means of the {rows} × {columns} blocks explain {share:.0%} of the variation.",
        rows=row_side.count,
        columns=column_side.count,
        share=explained,
    )
    return [
        Fact("summary", _("Summary"), summary),
        Fact("explained", _("Variation explained"), explained),
        Fact("column_clusters", _("Column clusters"), column_side.count),
    ]


def working(sums_of_squares: Floats, explained: float) -> list[Worked]:
    within, total = sums_of_squares
    return [
        Worked(
            _("How much of the picture the blocks' means explain"),
            r"R^2 = 1 - \frac{\sum (x - \bar{x}_{\mathrm{block}})^2}{\sum (x - \bar{x})^2}",
            rf"1 - \frac{{{tex(within)}}}{{{tex(total)}}} = {tex(explained, 2)}",
        )
    ]


def column_sheet(points: Prepared, column_side: Side) -> Sheet:
    names = [points.encoder.names[column] for column in column_side.order]
    return Sheet({_("Feature"): names, _("Cluster"): column_side.labels[column_side.order] + 1})


def rows(table: Table, points: Prepared, clustering: report.Clustering, row_side: Side) -> list[Column]:
    place = number_column("heatmap line", np.argsort(row_side.order) + 1.0, points.rows, len(table))
    return [*report.cluster_rows(table, points, clustering), place]


LESSON = Lesson(
    "heatmap",
    stages=[
        *PREPARATION,
        metric,
        linkage,
        row_tree,
        column_tree,
        row_side,
        column_side,
        clustering,
        report.silhouette,
        shades,
        sums_of_squares,
        explained,
    ],
    plots={_("Heatmap"): heatmap, _("Unsorted"): unsorted, **report.CLUSTER_PLOTS},
    facts=[findings, report.size_facts, report.quality_facts],
    working=working,
    sheets={**report.CLUSTER_SHEETS, _("Column clusters"): column_sheet},
    rows=rows,
    example=Source("gene-expression"),
    example_settings={"scale": "none", "clusters": 4},
    main=("clusters", "column_clusters", "rows_by", "linkage", "metric", "minkowski_p"),
    plots_shown=1,
    presets=[
        Preset(
            "correlation",
            _("Cluster by correlation"),
            _("Pearson distance groups genes that rise and fall together, however strongly."),
            {"metric": "pearson", "colours": "rows"},
        ),
        Preset(
            "kmeans",
            _("Group rows by k-means"),
            _("The same four programmes appear with no row tree, at a cost that grows only as n."),
            {"rows_by": "kmeans"},
        ),
        Preset(
            "units",
            _("Unscaled columns mislead"),
            _("Proline is measured in hundreds, so it alone sets the colours and the clusters. Standardise."),
            {"scale": "none"},
            Source("wine"),
        ),
    ],
)
