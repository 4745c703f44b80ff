"""Shared nearest neighbours: two rows are alike when their lists of neighbours overlap."""

from dataclasses import replace
from typing import Annotated

import numpy as np

from engine.algorithms.neighbours.density import Dense, snn_clusters, snn_density
from engine.algorithms.neighbours.graphs import Links, shared_links
from engine.algorithms.neighbours.search import Neighbours, originals
from engine.arrays import Ints
from engine.data.sources import Source
from engine.data.table import Column, Table
from engine.runtime.lesson import Lesson, Preset
from engine.runtime.parameters import Choice, Integer
from engine.runtime.reporting import checkpoint, warn
from engine.stages import density as shared
from engine.stages.clusters import CLUSTER_PLOTS, CLUSTER_SHEETS, Clustering, quality_facts, silhouette
from engine.stages.neighbours import NEIGHBOURS, chosen_place, possible_k
from engine.stages.plane import plane
from engine.stages.prepare import PREPARATION, Prepared, number_column
from engine.text import _
from engine.views import Fact, Groups, Plot, Shades, Timeline, Worked
from engine.views.neighbourhoods import keeps_distances, link_marks, rings, spokes, tally
from engine.views.scatter import Plane, scatter

METHOD = Choice(
    _("Method"),
    _("Jarvis-Patrick joins all strongly linked rows. SNN density joins only through core rows."),
    options={"density": _("SNN density"), "jarvis-patrick": "Jarvis-Patrick"},
)
K = Integer(
    _("Neighbours k"),
    _("The length of each row's list of neighbours. Longer lists give fewer, larger clusters."),
    low=2, high=60, minimum=1, maximum=300, auto=lambda neighbour_count: neighbour_count,
)  # fmt: skip
EPS = Integer(
    _("Overlap Eps"),
    _("A link is strong when the two lists share at least this many rows. Empty takes up to 60% of k."),
    low=1, high=30, maximum=1000, span=lambda neighbour_count: (1, neighbour_count + 1), auto=lambda eps: eps,
)  # fmt: skip
MIN_POINTS = Integer(
    "MinPts",
    _("A core row has at least this SNN density. Empty makes about four rows in five cores."),
    low=1, high=30, maximum=1000, span=EPS.span, auto=lambda min_points: min_points,
    when=lambda method: method == "density",
)  # fmt: skip
STEPS = (
    _("List each row's k nearest neighbours."),
    _("Link mutual neighbours that share at least Eps rows."),
    _("A row's density is its strong links, plus itself."),
    _("Rows with a density of at least MinPts are cores."),
    _("Linked cores form clusters, and border rows join them."),
)


def neighbour_count(points: Prepared, *, k: Annotated[int | None, K] = None) -> int:
    return possible_k(k or max(2, min(round(3 * np.log(len(points))), len(points) // 4)), points)


def links(neighbours: Neighbours) -> Links:
    return shared_links(neighbours, checkpoint)


def eps(links: Links, neighbour_count: int, *, eps: Annotated[int | None, EPS] = None) -> int:
    """Lists overlap less among many features, so the default never cuts more than 40% of the links."""
    return eps or min(round(0.6 * neighbour_count), int(np.quantile(links.values, 0.4)))


def strong(links: Links, eps: int) -> Links:
    return links.where(links.values >= eps)


def density(neighbours: Neighbours, strong: Links) -> Ints:
    return snn_density(strong, originals(neighbours))


def min_points(
    density: Ints,
    *,
    method: Annotated[str, METHOD] = "density",
    min_points: Annotated[int | None, MIN_POINTS] = None,
) -> int:
    """Jarvis-Patrick is the case where one strong link makes a core."""
    return 2 if method == "jarvis-patrick" else min_points or max(2, int(np.quantile(density, 0.2)))


def dense(neighbours: Neighbours, strong: Links, density: Ints, min_points: int) -> Dense:
    if density.max() < min_points:
        warn(
            _(
                "No row is a core: the highest density is {most}. Lower Eps or MinPts, or raise k.",
                most=density.max(),
            )
        )
    return snn_clusters(strong, density >= min_points, originals(neighbours))


def focus(density: Ints, chosen_place: int) -> int:
    return chosen_place if chosen_place >= 0 else int(np.argsort(density, kind="stable")[len(density) // 2])


def captions(*, method: str) -> tuple[str, ...]:
    return STEPS if method == "density" else (*STEPS[:2], _("Each connected group is a cluster."))


def timeline(captions: tuple[str, ...], step: int | None) -> Timeline:
    return Timeline(len(captions), captions[-1 if step is None else min(step, len(captions) - 1)])


def graph(plane: Plane, strong: Links, density: Ints) -> Plot:
    under = [link_marks(plane, strong.a, strong.b)]
    shades = Shades(density.astype(float), _("SNN density"))
    return scatter(_("SNN density"), plane, shades, under=under, equal=keeps_distances(plane))


def clusters(
    plane: Plane, neighbours: Neighbours, strong: Links, density: Ints, dense: Dense, clustering: Clustering,
    focus: int, captions: tuple[str, ...], step: int | None,
) -> Plot:  # fmt: skip
    equal = keeps_distances(plane)
    if step is None or step >= len(captions) - 1:
        return shared.dense_plot(_("SNN clusters"), plane, dense, clustering.colour)
    if step == 0:
        every = link_marks(plane, np.arange(len(density)).repeat(neighbours.k), neighbours.indices.ravel())
        over = [spokes(plane, np.full(neighbours.k, focus), neighbours.indices[focus]), rings(plane, [focus])]
        return scatter(
            _("Nearest neighbours"), plane, under=[replace(every, opacity=0.2)], over=over, equal=equal
        )
    if step == 1:
        return scatter(_("SNN graph"), plane, under=[link_marks(plane, strong.a, strong.b)], equal=equal)
    if step == 2:
        return graph(plane, strong, density)
    cores = Groups(np.where(dense.core, 0, -1), shared.ROLES[:1], "series", _("not core"))
    return scatter(_("Core rows"), plane, cores, equal=equal)


def similarities(links: Links, neighbour_count: int, eps: int) -> Plot:
    words = _("Strength of the links"), _("Neighbours in common"), _("Links")
    return tally(*words, links.values.astype(int), neighbour_count + 1, "eps", eps, f"Eps = {eps}")


def densities(density: Ints, neighbour_count: int, min_points: int, *, method: str) -> Plot | None:
    words = _("Density of the rows"), _("SNN density"), _("Rows")
    plot = tally(*words, density, neighbour_count + 1, "min_points", min_points, f"MinPts = {min_points}")
    return plot if method == "density" else None


def findings(
    dense: Dense, clustering: Clustering, neighbour_count: int, eps: int, min_points: int
) -> list[Fact]:
    return [
        *shared.dense_facts(dense, clustering),
        Fact("k", K.label, neighbour_count),
        Fact("eps", EPS.label, eps),
        Fact("min_points", MIN_POINTS.label, min_points),
    ]


def working(
    table: Table,
    points: Prepared,
    neighbours: Neighbours,
    density: Ints,
    eps: int,
    min_points: int,
    focus: int,
    *,
    method: str,
) -> list[Worked]:
    other = neighbours.indices[focus, 0]
    mutual = focus in neighbours.indices[other]
    common = (2 + len(np.intersect1d(*neighbours.indices[[focus, other]]))) * mutual
    first, second = (table.row_name(points.rows[place]) for place in (focus, other))

    def against(value: int, least: int) -> str:
        return rf"{value} \ge {least}" if value >= least else f"{value} < {least}"

    steps = [
        Worked(
            _(
                "Rows {first} and {second} against Eps; 0 unless each lists the other",
                first=first,
                second=second,
            ),
            r"s(x,y) = |N_k(x) \, \cap \, N_k(y)|",
            f"s(x,y) = {against(common, eps)}",
        ),
        Worked(
            _("Density of row {name} against MinPts", name=first),
            r"\rho(x) = 1 + |\{y : s(x,y) \ge \mathrm{Eps}\}|",
            rf"\rho(x) = 1 + {density[focus] - 1} = {against(density[focus], min_points)}",
        ),
    ]
    return steps if method == "density" else steps[:1]


def rows(table: Table, points: Prepared, density: Ints, dense: Dense, clustering: Clustering) -> list[Column]:
    column = number_column("density", density.astype(float), points.rows, len(table))
    return [*shared.dense_columns(table, points, dense, clustering), column]


NOISY = Source("shapes-in-noise")
LESSON = Lesson(
    "snn",
    stages=[
        *PREPARATION, plane, neighbour_count, *NEIGHBOURS, links, eps, strong, density, min_points, dense,
        shared.clustering, silhouette, chosen_place, focus, captions, *shared.RIVAL,
    ],
    plots={
        _("Clusters"): clusters, "DBSCAN": shared.rival, _("Links"): similarities, _("Densities"): densities,
        _("SNN graph"): graph, **CLUSTER_PLOTS,
    },
    facts=[findings, quality_facts],
    working=working,
    sheets=CLUSTER_SHEETS,
    rows=rows,
    timeline=timeline,
    example=Source("dense-and-sparse"),
    example_settings={"scale": "none"},
    presets=[
        Preset(
            "densities",
            _("Densities that defeat DBSCAN"),
            _("SNN finds all five clusters. DBSCAN, wide enough for the sparse ones, merges the dense ones."),
            {"radius": 0.9},
            plots=("Clusters", "DBSCAN"),
        ),
        Preset(
            "narrow",
            _("A smaller eps is no cure"),
            _("Now DBSCAN parts the dense clusters but calls the sparse ones noise. SNN is unchanged."),
            {"radius": 0.3},
            plots=("Clusters", "DBSCAN"),
        ),
        Preset(
            "bridge",
            _("Jarvis-Patrick chains"),
            _("A few links through the noise join whole shapes. Switch to SNN density to part them."),
            {"scale": "none", "method": "jarvis-patrick", "k": 28, "eps": 14, "min_points": 22},
            NOISY,
            plots=("Clusters", "Links"),
        ),
    ],
    main=("k", "eps", "min_points", "method", "radius"),
)  # fmt: skip
