"""What clustering costs: operations and memory against the number of rows."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from engine.algorithms.clustering.kmeans import descend, starting_centres
from engine.arrays import Floats, Ints
from engine.data.sources import Source
from engine.runtime.lesson import Lesson, Preset
from engine.runtime.parameters import Integer, Seed
from engine.runtime.reporting import checkpoint, inform
from engine.stages.kmeans import K, require_distinct
from engine.stages.prepare import PREPARATION, Prepared
from engine.text import _
from engine.views import (
    Axis,
    Fact,
    LineHandle,
    Lines,
    Mark,
    Plot,
    Points,
    Rule,
    Sheet,
    Worked,
    figure,
    hue,
    tex,
)
from engine.views.marks import Values

OPERATIONS_PER_SECOND = 1e9
SPANS = (1e1, 1e7)
GRID = np.geomspace(*SPANS, 40)
MOST_ROWS_RUN = 20_000
RUNS = 5
METHODS = {
    "basic": _("basic"),
    "heaps": _("with heaps"),
    "best": _("best known"),
    "kmeans": _("k-means"),
}
ORDERS = ("n³", "n² log n", "n²", "ℓkn")
Size = Annotated[
    int,
    Integer(_("Rows n"), _("The size of table to price."), low=SPANS[0], high=SPANS[1], log=True),
]


@dataclass(frozen=True)
class Runs:
    """Real runs of k-means on random subsets of the rows."""

    k: int
    width: int
    sizes: Ints
    iterations: Ints  # (sizes, RUNS)

    @property
    def typical(self) -> float:
        """l: the mean at the largest size."""
        return float(self.iterations[-1].mean())


def runs(points: Prepared, *, k: K = 3, seed: Seed = 0) -> Runs:
    x = points.x[np.random.default_rng(seed).permutation(len(points))[:MOST_ROWS_RUN]]
    require_distinct(x, k)
    sizes = np.unique(np.geomspace(min(max(10 * k, 30), len(x)), len(x), 5).round().astype(int))
    iterations = []
    for size in sizes.tolist():
        starts = [starting_centres(x[:size], k, "random", (seed, run)) for run in range(RUNS)]
        for _done, finished in descend(x[:size], starts):  # noqa: B007
            checkpoint(size / len(x))
        iterations.append([len(run.moved) - 1 for run in finished])
    inform(_("ℓ from {runs} runs on {count:,} rows", runs=RUNS, count=len(x)))
    return Runs(k, x.shape[1], sizes, np.array(iterations))


def operations(n: Floats | float, runs: Runs) -> Floats:
    """The leading term for each of METHODS, without its constant."""
    return np.array([n**3, n**2 * np.log2(n), n**2, runs.typical * runs.k * n])


def gigabytes(n: Floats | float, runs: Runs) -> Floats:
    """The rows, plus: a distance for each pair; two heap entries for it too; a few numbers for each row."""
    rows, pairs = n * runs.width, n * (n - 1) / 2
    return 8e-9 * np.array([rows + pairs, rows + 3 * pairs, rows + 4 * n, rows + n + runs.k * runs.width])


def duration(count: float) -> str:
    seconds = count / OPERATIONS_PER_SECOND
    if seconds >= 2 * 365.25 * 86_400:
        return _("{count} years", count=figure(seconds / (365.25 * 86_400), 2))
    if seconds >= 2 * 86_400:
        return _("{count} days", count=figure(seconds / 86_400, 2))
    if seconds >= 7200:
        return _("{count} hours", count=figure(seconds / 3600, 2))
    if seconds >= 120:
        return _("{count} minutes", count=figure(seconds / 60, 2))
    if seconds >= 0.1:
        return _("{count} s", count=figure(seconds, 2))
    return _("{count} ms", count=figure(1000 * seconds, 2))


def growth(
    title: str,
    label: str,
    names: Iterable[str],
    curves: Floats,
    at_n: Floats,
    rules: Mapping[str, float],
    n: int,
) -> Plot:
    marks: list[Mark] = [Rule("y", value, label=text, dash="dotted") for text, value in rules.items()]
    for index, name in enumerate(names):
        colour = hue("series", index)
        marks.append(Lines(GRID, curves[index], colour=colour, legend=name))
        marks.append(Points([n], [at_n[index]], colour=colour, size=9, details={name: [at_n[index]]}))
    handle = LineHandle("n", "x", n, limits=SPANS, integer=True)
    return Plot(title, Axis(_("Rows n"), log=True), Axis(label, log=True), marks, [handle])


def operations_plot(runs: Runs, *, n: Size = 10_000) -> Plot:
    seconds = {_("a second"): 1, _("an hour"): 3600, _("a year"): 365.25 * 86_400}
    rules = {text: OPERATIONS_PER_SECOND * value for text, value in seconds.items()}
    curves, at_n = operations(GRID, runs), operations(float(n), runs)
    names = [
        _("{name}: {value}", name=name, value=order)
        for name, order in zip(METHODS.values(), ORDERS, strict=True)
    ]
    plot = growth(_("Operations against n"), _("Operations"), names, curves, at_n, rules, n)
    return replace(plot, caption=_("Times are at a billion operations a second."))


def memory_plot(runs: Runs, *, n: Size = 10_000) -> Plot:
    curves, at_n = gigabytes(GRID, runs), gigabytes(float(n), runs)
    return growth(_("Memory against n"), _("Memory (GB)"), METHODS.values(), curves, at_n, {"16 GB": 16}, n)


def iterations_plot(runs: Runs) -> Plot:
    colour = hue("series", 3)
    marks = [
        Points(np.repeat(runs.sizes, RUNS), runs.iterations.ravel(), colour=colour, opacity=0.6, size=6),
        Lines(runs.sizes, runs.iterations.mean(axis=1), colour=colour),
    ]
    return Plot(
        _("Iterations in real runs"),
        Axis(_("Rows n"), log=True),
        Axis(_("Iterations ℓ"), limits=(0, 1.1 * runs.iterations.max()), integer=True),
        marks,
        caption=_("The other plots take ℓ = {mean}.", mean=figure(runs.typical, 3)),
    )


def findings(runs: Runs, *, n: Size = 10_000) -> list[Fact]:
    counts, memory = operations(float(n), runs), gigabytes(float(n), runs)
    summary = _(
        "{n:,} rows take about {basic} by basic agglomeration, and {kmeans} by k-means.",
        n=n,
        basic=duration(counts[0]),
        kmeans=duration(counts[-1]),
    )
    return [
        Fact("summary", _("Summary"), summary),
        Fact("iterations", _("Iterations ℓ"), runs.typical),
        *(
            Fact(f"{name}_operations", _("Operations: {method}", method=method), count)
            for (name, method), count in zip(METHODS.items(), counts, strict=True)
        ),
        *(
            Fact(f"{name}_memory", _("Gigabytes: {method}", method=method), size)
            for (name, method), size in zip(METHODS.items(), memory, strict=True)
        ),
    ]


def working(runs: Runs, *, n: Size = 10_000) -> list[Worked]:
    basic, heaps, _best, kmeans = (
        tex(count, 2) if count < 1e4 else _power(count) for count in operations(float(n), runs)
    )
    return [
        Worked(_("n merges, each scanning n² pairs"), r"n \cdot n^2", f"{tex(n)}^3 = {basic}"),
        Worked(
            _("n merges, each updating n heaps"),
            r"n \cdot n \, \log_2 \, n",
            rf"{tex(n)}^2 \cdot {tex(np.log2(n), 3)} = {heaps}",
        ),
        Worked(
            _("ℓ iterations, each comparing n rows with k centroids"),
            r"\ell \, k \, n",
            rf"{tex(runs.typical, 3)} \cdot {runs.k} \cdot {tex(n)} = {kmeans}",
        ),
    ]


def _power(count: float) -> str:
    mantissa, exponent = f"{count:.1e}".split("e")
    return rf"{mantissa} \times 10^{{{int(exponent)}}}"


def costs(runs: Runs, *, n: Size = 10_000) -> Sheet:
    counts = operations(float(n), runs)
    columns: dict[str, Values] = {
        _("Method"): list(METHODS.values()),
        _("Operations"): counts,
        _("Time"): [duration(count) for count in counts],
        _("Memory (GB)"): gigabytes(float(n), runs),
    }
    return Sheet(columns, caption=_("At a billion operations a second"))


LESSON = Lesson(
    "complexity",
    stages=[*PREPARATION, runs],
    plots={_("Operations"): operations_plot, _("Memory"): memory_plot, _("Iterations"): iterations_plot},
    facts=[findings],
    working=working,
    sheets={_("Costs"): costs},
    example=Source("blobs", {"groups": 5, "size": 2000, "noise": 1.2}),
    example_settings={"scale": "none", "k": 5},
    main=("n", "k"),
    presets=[
        Preset(
            "million",
            _("A million rows"),
            _("Basic agglomeration would take decades. k-means takes under a second."),
            {"n": 1_000_000},
            plots=("Operations",),
        ),
        Preset(
            "memory",
            _("Memory runs out first"),
            _("With heaps, 100,000 rows take only minutes, but over 100 GB of memory."),
            {"n": 100_000},
            plots=("Memory", "Operations"),
        ),
    ],
)
