"""What every clustering lesson reports: sizes, profiles, silhouettes, agreement, a column of labels.

A lesson supplies the stages `points`, `metric` and `clustering`, adds `silhouette` to them, and
lists `size_facts`, `quality_facts`, `CLUSTER_PLOTS`, `CLUSTER_SHEETS` and `cluster_rows`.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.algorithms.clustering.labels import NOISE, adjusted_rand, by_first_row, cross_counts, group_means
from engine.algorithms.distances import Distance
from engine.arrays import Floats, Ints
from engine.data.table import Column, Table
from engine.runtime.lesson import Function
from engine.runtime.reporting import checkpoint, inform
from engine.stages.prepare import Prepared, class_column
from engine.text import _
from engine.views import Axis, Bars, Fact, Groups, Members, Plot, Rule, Shades, Sheet
from engine.views.marks import Values
from engine.views.matrix import matrix_plot
from engine.views.scatter import MOST_GROUPS

MOST_SILHOUETTE_ROWS = 20_000
MOST_SILHOUETTE_CELLS = 25_000_000
MOST_BARS = 2000
MOST_CLASSES = 50


@dataclass(frozen=True)
class Clustering:
    labels: Ints  # for each prepared row: 0 to count - 1, or -1 for noise
    count: int

    @classmethod
    def numbered(cls, labels: Ints) -> "Clustering":
        """From any labels. Numbering by first row keeps a cluster's colour while a slider moves."""
        numbers = by_first_row(labels)
        return cls(numbers, int(numbers.max()) + 1)

    @cached_property
    def noise(self) -> int:
        return int(np.count_nonzero(self.labels == NOISE))

    @cached_property
    def codes(self) -> Ints:
        """The labels with noise as one more group, the last."""
        return np.where(self.labels == NOISE, self.count, self.labels)

    @property
    def sizes(self) -> Ints:
        return np.bincount(self.codes, minlength=self.count)[: self.count]

    @property
    def names(self) -> list[str]:
        """One for each of `codes`."""
        return [*map(cluster_name, range(self.count)), *([_("noise")] if self.noise else [])]

    @property
    def colour(self) -> Groups:
        return cluster_colour(self.labels, self.count)

    def members(self, rows: Ints) -> Members:
        return Members.by_code(self.codes, rows, self.count + bool(self.noise))


def cluster_name(label: int) -> str:
    return f"C{label + 1}"


def counted(count: int) -> str:
    return _("one cluster") if count == 1 else _("{count:,} clusters", count=count)


def cluster_colour(labels: Ints, count: int, rest: str = _("noise")) -> Groups:
    names = [cluster_name(label) for label in range(count)] if count <= MOST_GROUPS else ()
    return Groups(labels, names, "cluster", rest)


@dataclass(frozen=True)
class Silhouette:
    """Of the clustered rows, or of a sample of them. Empty with fewer than two clusters."""

    places: Ints  # among the prepared rows
    values: Floats

    @property
    def mean(self) -> float:
        return float(self.values.mean()) if len(self.values) else np.nan


def silhouette_of(x: Floats, clustering: Clustering, metric: Distance, most: int) -> Silhouette:
    from engine.algorithms.clustering.silhouette import silhouettes

    places = np.flatnonzero(clustering.labels != NOISE)
    most = min(most, max(MOST_SILHOUETTE_CELLS // max(clustering.count, 1), 5000))
    if len(places) > most:
        inform(_("silhouette on a random sample of {count:,} rows", count=most))
        places = np.sort(np.random.default_rng(0).choice(places, most, replace=False))
    labels = clustering.labels[places]
    if len(places) == 0 or labels.min() == labels.max():
        return Silhouette(places[:0], np.empty(0))
    return Silhouette(places, silhouettes(x[places], labels, metric, checkpoint))


def silhouette(points: Prepared, clustering: Clustering, metric: Distance) -> Silhouette:
    return silhouette_of(points.x, clustering, metric, MOST_SILHOUETTE_ROWS)


def _classes(target: Column | None, rows: Ints) -> tuple[Ints, tuple[str, ...]] | None:
    """The target as classes, when it has few enough values and some row has one."""
    if target is None or not target.has_at_most(MOST_CLASSES):
        return None
    codes, names = target.categories(rows)
    return (codes, names) if names else None


def agreement(points: Prepared, target: Column | None, labels: Ints) -> float | None:
    """The adjusted Rand index with the classes, over the rows that have one."""
    if (classes := _classes(target, points.rows)) is None:
        return None
    known = classes[0] >= 0
    return adjusted_rand(labels[known], classes[0][known])


def size_facts(clustering: Clustering) -> list[Fact]:
    return [
        Fact("clusters", _("Number of clusters"), clustering.count),
        Fact("sizes", _("Cluster sizes"), clustering.sizes),
    ]


def quality_facts(
    points: Prepared, target: Column | None, clustering: Clustering, silhouette: Silhouette
) -> list[Fact]:
    """The silhouette leaves noise out; the agreement counts it as one more group."""
    facts = [Fact("silhouette", _("Mean silhouette"), silhouette.mean)]
    if target is not None and (ari := agreement(points, target, clustering.labels)) is not None:
        facts.append(Fact("ari", _("Agreement with {name} (adjusted Rand)", name=target.name), ari))
    return facts


def _typical(column: Column, rows: Ints, codes: Ints, count: int) -> Values:
    """Each group's mean, or its commonest level with that level's share, from the values present."""
    present = ~column.missing[rows]
    values, codes = column.values[rows][present], codes[present]
    if not column.is_coded:
        means = group_means(values, codes, count)
        return means if column.is_numeric else [column.value_text(mean) for mean in means.round()]
    counts = cross_counts(codes, values, (count, max(len(column.levels), 1)))
    return [
        f"{column.levels[row.argmax()]} ({row.max() / row.sum():.0%})" if row.any() else "" for row in counts
    ]


def profile_sheet(
    points: Prepared, features: tuple[Column, ...], clustering: Clustering, silhouette: Silhouette
) -> Sheet:
    names, codes = clustering.names, clustering.codes
    columns: dict[str, Values] = {
        _("Cluster"): names,
        _("Rows"): np.bincount(codes, minlength=len(names)),
        _("Silhouette"): group_means(silhouette.values, codes[silhouette.places], len(names)),
    }
    for column in features:
        heading = f"{column.name} " if column.name in columns else column.name
        columns[heading] = _typical(column, points.rows, codes, len(names))
    caption = _("Means, in the data's own units")
    return Sheet(columns, caption=caption, rows=clustering.members(points.rows))


def agreement_sheet(points: Prepared, target: Column | None, clustering: Clustering) -> Sheet | None:
    if target is None or (classes := _classes(target, points.rows)) is None:
        return None
    (codes, levels), names = classes, clustering.names
    counts = cross_counts(clustering.codes[codes >= 0], codes[codes >= 0], (len(names), len(levels)))
    by_class = {f"{target.name} = {level}": counts[:, code] for code, level in enumerate(levels)}
    caption = _("The clustering never saw the class.")
    return Sheet({_("Cluster"): names, **by_class}, caption=caption, rows=clustering.members(points.rows))


def profile_plot(points: Prepared, clustering: Clustering) -> Plot:
    names = clustering.names
    means = np.column_stack([group_means(feature, clustering.codes, len(names)) for feature in points.x.T])
    spread = points.x.std(axis=0)
    scores = (means - points.x.mean(axis=0)) / np.where(spread > 0, spread, 1.0)
    return matrix_plot(
        _("Cluster profiles"),
        Shades(scores.T.round(2), _("z-score"), "diverging"),
        points.encoder.names,
        names,
        caption=_("Cluster mean against the overall mean"),
    )


def silhouette_plot(points: Prepared, clustering: Clustering, silhouette: Silhouette) -> Plot | None:
    if len(silhouette.values) == 0:
        return None
    labels = clustering.labels[silhouette.places]
    order = np.lexsort((-silhouette.values, labels))[:: -(-len(labels) // MOST_BARS)]
    labels, values = labels[order], silhouette.values[order]
    top = np.arange(len(order)) + labels * 0.3 * len(order) / max(clustering.count, 12)
    bars = Bars(
        0.0,
        values,
        top,
        top + 1,
        colour=Groups(labels, palette="cluster"),
        rows=points.rows[silhouette.places[order]],
        details={_("Silhouette"): values},
    )
    shown = np.unique(labels)
    middles = group_means(top + 0.5, labels, clustering.count)[shown]
    return Plot(
        _("Silhouette of each row"),
        Axis(_("Silhouette"), limits=(min(-0.1, float(values.min())), 1.0)),
        Axis(names=[cluster_name(label) for label in shown], positions=middles, reverse=True),
        [bars, Rule("x", silhouette.mean, colour="ink")],
        caption=_("Mean {mean:.2f}; below 0, nearer another cluster", mean=silhouette.mean),
    )


def cluster_rows(table: Table, points: Prepared, clustering: Clustering) -> list[Column]:
    levels = [str(name) for name in clustering.names]
    return [class_column("cluster", clustering.codes, levels, points.rows, len(table))]


CLUSTER_PLOTS: dict[str, Function] = {_("Silhouettes"): silhouette_plot, _("Profiles"): profile_plot}
CLUSTER_SHEETS: dict[str, Function] = {_("Clusters"): profile_sheet, _("Clusters by class"): agreement_sheet}
