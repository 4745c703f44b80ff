"""A family of tests: simulated, a column of p-values, or one test per feature between two groups."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Annotated, get_args

import numpy as np
from scipy.special import stdtr

from engine.algorithms.statistics.multiplicity import discoveries, studies
from engine.algorithms.statistics.significance import Summary, welch_error
from engine.arrays import Floats, Ints
from engine.data.table import Column, Table
from engine.errors import Fix, InputError
from engine.runtime.parameters import Choice, Integer, Number, Seed
from engine.runtime.reporting import checkpoint, inform, warn
from engine.stages.columns import require_finite, suits_as_feature
from engine.stages.grouping import grouping, likely_groups, require_two
from engine.stages.hypotheses import REPEATS, Alpha, refuse_long_simulation
from engine.stages.observations import (
    chosen_column,
    complete_rows,
    first_suited,
    is_binary,
    is_number,
    numbers_of,
    refuse_first,
)
from engine.text import _, listing

SIMULATION, P_VALUES, FEATURES = "simulation", "p-values", "features"
MOST_SIMULATED = 50_000_000
P_NAME = re.compile(r"(raw[ ._-]?)?p([ ._-]?(val(ue)?s?|值))?", re.IGNORECASE)
SIMULATE = Fix(_("Simulate instead"), {"source": SIMULATION})


def _names(table: Table | None) -> list[str]:
    return [column.name for column in (table.columns if table else ()) if column.type != "text"]


def _named_like_p(column: Column) -> bool:
    return column.is_numeric and bool(P_NAME.fullmatch(column.name.strip()))


@lru_cache(maxsize=1)  # the form asks once for each of its fields
def _automatic(table: Table | None) -> str:
    if table is None:
        return SIMULATION
    if first_suited(table.columns, _named_like_p):
        return P_VALUES
    group = likely_groups(table, None, is_binary)
    return FEATURES if group and len(_measured(table, group)) > 1 else SIMULATION


def _measured(table: Table, group: Column) -> list[Column]:
    return [
        each for each in table.columns if each.is_numeric and each is not group and suits_as_feature(each)
    ]


def _simulating(table: Table | None, source: str | None) -> bool:
    return (source or _automatic(table)) == SIMULATION


SOURCE = Choice(
    _("Tests from"),
    _("Simulated studies, where the truth is known, or the table."),
    options={
        SIMULATION: _("Simulation"),
        P_VALUES: _("A column of p-values"),
        FEATURES: _("One test per feature"),
    },
    auto=lambda source: source,
)
COLUMN = Choice(
    _("Column"), _("The column of p-values."), options=_names, auto=lambda family: family.column,
    when=lambda table, source: (source or _automatic(table)) == P_VALUES,
)  # fmt: skip
GROUP = replace(
    COLUMN,
    label=_("Groups from"),
    help=_("A column with two values. Each numeric feature gets Welch's t test."),
    when=lambda table, source: (source or _automatic(table)) == FEATURES,
)
TESTS = Integer(
    _("Tests m"),
    _("How many tests each study runs."),
    low=1,
    high=1000,
    maximum=100_000,
    log=True,
    when=_simulating,
)
REAL = Number(
    _("Real effects"),
    _("The share of the tests that have one. For the rest, the null hypothesis is true."),
    low=0,
    high=1,
    when=_simulating,
)
SHIFT = Number(
    _("Their size"),
    _("How far a real effect moves the z statistic."),
    low=0,
    high=6,
    maximum=30,
    when=lambda table, source, real_share: real_share > 0 and _simulating(table, source),
)
StudySeed = Annotated[int, replace(get_args(Seed)[1], when=_simulating)]


def source(
    table: Table | None,
    *,
    source: Annotated[str | None, SOURCE] = None,
    column: Annotated[str | None, COLUMN] = None,
    group: Annotated[str | None, GROUP] = None,
) -> str:
    chosen = source or (P_VALUES if column else FEATURES if group else _automatic(table))
    if table is None and chosen != SIMULATION:
        raise InputError(_("Open a table first: these tests come from its columns."), SIMULATE)
    if table is not None and chosen == SIMULATION:
        inform(_("simulated tests: the table is not used"))
    return chosen


@dataclass(frozen=True)
class Family:
    """Tests in the order of their p-values."""

    p: Floats
    places: Ints  # each one's table row, position in `names`, or number in the simulation
    column: str | None = None  # of p-values or of groups
    names: Sequence[str] = ()
    real: int | None = None  # when simulated: places below this have a real effect

    @classmethod
    def of(cls, p: Floats, places: Ints | None = None) -> "Family":
        order = np.argsort(p, kind="stable")
        return cls(p[order], order if places is None else places[order])


def family(
    table: Table,
    source: str,
    *,
    column: str | None,
    group: str | None,
    tests: Annotated[int, TESTS] = 100,
    real_share: Annotated[float, REAL] = 0.1,
    effect: Annotated[float, SHIFT] = 3.0,
    seed: StudySeed = 0,
) -> Family:
    if source == SIMULATION:
        real = round(real_share * tests)
        return replace(Family.of(next(studies(tests, real, effect, 1, seed))[0]), real=real)
    if source == FEATURES:
        return _per_feature(table, likely_groups(table, None, is_binary) if group is None else table[group])
    chosen = chosen_column(
        table,
        column,
        _named_like_p,
        lambda each: is_number(each) and not (np.abs(each.values - 0.5) > 0.5).any(),
        is_number,
        fix=SIMULATE,
    )
    observed = numbers_of(chosen)
    refuse_first(
        chosen,
        observed.rows,
        (observed.values < 0) | (observed.values > 1),
        _("a p-value lies between 0 and 1"),
    )
    return replace(Family.of(observed.values, observed.rows), column=chosen.name)


def _per_feature(table: Table, group: Column | None) -> Family:
    if group is None:
        raise InputError(_("No column splits the rows into two groups."), SIMULATE)
    split = grouping(group, complete_rows(group))
    require_two(split)
    sides, columns = [split.rows[split.codes == code] for code in (0, 1)], _measured(table, group)
    tested, skipped = {}, []
    for index, column in enumerate(columns):
        checkpoint(index / len(columns))
        require_finite(column)
        parts = [values[~np.isnan(values)] for values in (column.values[rows] for rows in sides)]
        summaries = [Summary.of(part) for part in parts if len(part) > 1]
        if len(summaries) == 2 and any(each.sd for each in summaries):
            error, df = welch_error(*summaries)
            tested[column.name] = 2 * stdtr(df, -abs(summaries[0].mean - summaries[1].mean) / error)
        else:
            skipped.append(column.name)
    if not tested:
        raise InputError(_("No numeric feature varies within the two groups."), SIMULATE)
    if skipped:
        warn(_("Not tested, being constant or too short: {names}.", names=listing(skipped, most=3)))
    if any(column.missing_count for column in columns):
        inform(_("each test leaves out its own missing values"))
    inform(_("Welch's t test between {first} and {second}", first=split.names[0], second=split.names[1]))
    return replace(Family.of(np.array([*tested.values()])), column=group.name, names=list(tested))


def repeated(
    source: str,
    *,
    tests: int,
    real_share: float,
    effect: float,
    seed: int,
    alpha: Alpha = 0.05,
    repeats: Annotated[int, replace(REPEATS, when=_simulating)] = 500,
) -> Ints | None:
    """[procedure, true or false, repeat]: the discoveries of each simulated study."""
    if source != SIMULATION:
        return None
    refuse_long_simulation(tests * repeats, MOST_SIMULATED)
    real, blocks = round(real_share * tests), []
    for p in studies(tests, real, effect, repeats, seed):
        blocks.append(discoveries(p, real, alpha))
        checkpoint(sum(each.shape[2] for each in blocks) / repeats, lambda: np.concatenate(blocks, axis=2))
    return np.concatenate(blocks, axis=2)
