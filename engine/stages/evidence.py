"""Which significance test is asked for, and the figures that it needs: from columns, or typed."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, Any

import numpy as np

from engine.algorithms.statistics.describe import cross_table
from engine.algorithms.statistics.significance import Summary
from engine.arrays import Floats
from engine.data.table import Column, Table
from engine.errors import Fix, InputError
from engine.runtime.lesson import Lazy
from engine.runtime.parameters import Choice, Choices, Kind, Numbers
from engine.stages.columns import NO_TARGET, default_target, target_options
from engine.stages.grouping import Grouping, grouping, is_few, is_grouping, likely_groups, require_two
from engine.stages.observations import (
    ANY_COLUMN,
    COUNT,
    MEAN,
    SD,
    SOURCE,
    SUCCESS,
    SUCCESSES,
    TYPED,
    Observed,
    chosen_column,
    complete_rows,
    first_suited,
    is_binary,
    is_category,
    is_measurement,
    is_number,
    numbers_of,
    require_numbers,
    source_of,
    successes_of,
    typed_successes,
)
from engine.text import _

TESTS = {
    "z": _("z test"),
    "t": _("One-sample t test"),
    "paired": _("Paired t test"),
    "welch": _("Welch's t test"),
    "anova": _("One-way ANOVA"),
    "permutation": _("Permutation test"),
    "binomial": _("Binomial test"),
    "chi-square": _("Chi-square test"),
}
ONE_MEAN, BETWEEN_GROUPS = ("z", "t", "paired"), ("welch", "anova", "permutation")
TYPED_DEFAULTS: dict[str, Any] = {
    "n": 10,
    "mean": 1.2,
    "sd": 2.0,
    "summaries": [[12, 5.1, 1.8], [15, 3.6, 2.2]],
    "counts": [[30, 10], [20, 25]],
}


def _typed(kind: Kind, name: str, *tests: str | None) -> Kind:
    return replace(
        kind, when=lambda source, test: source == TYPED and test in tests, auto=lambda: TYPED_DEFAULTS[name]
    )


def _of_table(kind: Kind, *tests: str | None) -> Kind:
    return replace(kind, when=lambda source, test: source != TYPED and test in tests)


def for_tests(kind: Kind, *tests: str) -> Kind:
    """A control of these tests only, whether the user or the lesson chose the test."""
    return replace(kind, when=lambda test: test in (None, *tests), matters=lambda test: test in tests)


TEST = Choice(
    _("Test"), _("Empty picks the test that suits the columns."), options=TESTS, auto=lambda test: test
)
GROUP = Choice(
    _("Groups from"),
    _("The column whose values are the groups. With none, chi-square tests for equal counts."),
    options=target_options,
    auto=lambda group: group.name if group else NO_TARGET,
)
COMPARE = Choices(
    _("Only these groups"), _("Compare just these, the first minus the second. Empty uses them all."),
    options=lambda group: group.categories()[1] if group and is_few(group) else (), advanced=True,
    matters=lambda group, column: group is not None and column.is_numeric,
)  # fmt: skip
PARTNER = replace(
    ANY_COLUMN,
    label=_("Minus column"),
    help=_("The other measurement of each pair."),
    auto=lambda partner: partner.name,
)
SUMMARIES = Numbers(
    _("n, mean, sd of each group"), _("One row for each group, as in 12, 5.1, 1.8; 15, 3.6, 2.2."), grid=True
)
COUNTS = Numbers(
    _("Table of counts"), _("Rows end in semicolons. A single row is tested for equal counts."), grid=True
)

Test = Annotated[str | None, TEST]
ColumnName = Annotated[str | None, _of_table(ANY_COLUMN, None, *TESTS)]
GroupName = Annotated[str | None, _of_table(GROUP, None, "chi-square", *BETWEEN_GROUPS)]
Compare = Annotated[list[str] | None, _of_table(COMPARE, None, *BETWEEN_GROUPS)]
Success = Annotated[str | None, _of_table(for_tests(SUCCESS, "binomial"), None, "binomial")]
N = Annotated[int | None, _typed(COUNT, "n", None, "binomial", *ONE_MEAN)]
Mean = Annotated[float | None, _typed(replace(MEAN, low=-5, high=5), "mean", None, *ONE_MEAN)]
Sd = Annotated[float | None, _typed(SD, "sd", None, "t", "paired")]
Successes = Annotated[
    int | None, replace(_typed(SUCCESSES, "", "binomial"), auto=lambda evidence: int(evidence.counts[0, 1]))
]
Grid = list[list[float]] | None
Summaries = Annotated[Grid, _typed(SUMMARIES, "summaries", "welch", "anova")]
Counts = Annotated[Grid, _typed(COUNTS, "counts", "chi-square")]


@dataclass(frozen=True)
class Evidence:
    name: str  # of what was measured or counted
    summaries: Sequence[Summary] = ()  # one for each group
    counts: Floats = field(default_factory=lambda: np.zeros((1, 2)))  # [group, outcome]
    groups: Sequence[str] = ()
    outcomes: Sequence[str] = ()
    observed: Observed | None = None  # None when typed
    grouping: Grouping | None = None


def typed(
    *,
    n: N = None,
    mean: Mean = None,
    sd: Sd = None,
    successes: Successes = None,
    summaries: Summaries = None,
    counts: Counts = None,
) -> dict[str, Any]:
    given = {"n": n, "mean": mean, "sd": sd, "successes": successes, "summaries": summaries, "counts": counts}
    return {name: value for name, value in given.items() if value not in (None, [])}


def source(typed: dict[str, Any], *, source: Annotated[str | None, SOURCE] = None) -> str:
    return source_of(source, *typed)


def column(
    table: Table, source: str, *, test: Test = None, column: ColumnName = None, group: GroupName = None
) -> Column | None:
    if source == TYPED:
        return None
    categories = [is_binary, is_category] if test == "binomial" else [is_category, is_grouping]
    numbers = [] if test in ("binomial", "chi-square") else [is_measurement, is_number]
    preferences = [*numbers, *(categories if test in (None, "binomial", "chi-square") else [])]
    splitter = default_target(table) if group is None else group
    others = [lambda each, suits=suits: each.name != splitter and suits(each) for suits in preferences]
    return chosen_column(table, column, *(others if test != "binomial" else []), *preferences)


def group(table: Table, column: Column | None, *, test: Test, group: GroupName) -> Column | None:
    if column is None or group == NO_TARGET or test in ("binomial", *ONE_MEAN):
        return None
    if group is not None:
        return table[group]
    several = [lambda each: is_grouping(each) and not is_binary(each)]
    best = several if test == "anova" else [is_binary] if test in BETWEEN_GROUPS else []
    return likely_groups(table, column.name, *best, is_grouping)


def test(
    typed: dict[str, Any], column: Column | None, group: Column | None, *, test: Test, compare: Compare = None
) -> str:
    if test is not None:
        return test
    if column is None:
        several = "welch" if len(typed.get("summaries", ())) == 2 else "anova"
        by_figure = {"counts": "chi-square", "successes": "binomial", "summaries": several}
        return next((by_figure[name] for name in by_figure if name in typed), "t")
    if group is None and is_binary(column):
        return "binomial"
    if not column.is_numeric:
        return "chi-square"
    return "t" if group is None else "welch" if is_binary(group) or len(compare or ()) == 2 else "anova"


def partner(
    table: Table, column: Column, *, paired_with: Annotated[str | None, _of_table(PARTNER, "paired")] = None
) -> Column:
    others = (each for each in table.columns if column and each.name != column.name)
    found = first_suited(others, is_measurement, is_number) if paired_with is None else table[paired_with]
    if found is None:
        raise InputError(_("A paired test needs two numeric columns."))
    return found


def evidence(
    test: str,
    typed: dict[str, Any],
    column: Column | None,
    group: Column | None,
    partner: Lazy[Column],
    *,
    compare: Compare,
    success: Success = None,
) -> Evidence:
    if column is None:
        return _from_figures(test, {**TYPED_DEFAULTS, **typed})
    if test == "binomial":
        trials = successes_of(column, success)
        return _trials(trials.name, int(trials.values.sum()), len(trials.values))
    if test == "chi-square":
        return _cross_table(column, group)
    if test in BETWEEN_GROUPS:
        return _groups(test, column, group, compare)
    observed = _differences(column, partner()) if test == "paired" else numbers_of(column)
    return Evidence(observed.name, [Summary.of(observed.values)], groups=[_("All rows")], observed=observed)


def _differences(column: Column, partner: Column) -> Observed:
    require_numbers(column)
    require_numbers(partner)
    rows = complete_rows(column, partner)
    return Observed(f"{column.name} − {partner.name}", column.values[rows] - partner.values[rows], rows)


def _groups(test: str, column: Column, group: Column | None, compare: list[str] | None) -> Evidence:
    require_numbers(column)
    if group is None:
        raise InputError(
            _("This test compares groups. Choose a column under Groups from."),
            Fix(_("Use a one-sample t test"), {"test": "t"}),
        )
    split = grouping(group, complete_rows(column, group), compare)
    if test != "anova":
        require_two(split, Fix(_("Use ANOVA"), {"test": "anova"}))
    observed = Observed(column.name, column.values[split.rows], split.rows)
    summaries = [Summary.of(observed.values[split.codes == code]) for code in range(len(split.names))]
    return Evidence(column.name, summaries, groups=split.names, observed=observed, grouping=split)


def _trials(name: str, successes: int, n: int) -> Evidence:
    counts = np.array([[n - successes, successes]], float)
    return Evidence(name, counts=counts, groups=[""], outcomes=[_("Failures"), _("Successes")])


def _cross_table(column: Column, group: Column | None) -> Evidence:
    rows = complete_rows(column, group) if group else complete_rows(column)
    outcomes, split = grouping(column, rows), grouping(group, rows) if group else None
    groups, codes = (split.names, split.codes) if split else ([""], np.zeros(len(rows), int))
    counts = cross_table(codes, outcomes.codes, (len(groups), len(outcomes.names))).astype(float)
    return Evidence(column.name, counts=counts, groups=groups, outcomes=outcomes.names, grouping=split)


def _numbered(count: int) -> list[str]:
    return [str(number + 1) for number in range(count)]


def _from_figures(test: str, typed: dict[str, Any]) -> Evidence:
    if test == "binomial":
        return _trials(_("Outcome"), typed_successes(typed.get("successes"), typed["n"]), typed["n"])
    if test in ONE_MEAN:
        return Evidence(_("Value"), [Summary(typed["n"], typed["mean"], typed["sd"])], groups=[_("All rows")])
    if test == "permutation":
        raise InputError(
            _("A permutation test needs the rows themselves."),
            Fix(_("Use Welch's t test"), {"test": "welch"}),
        )
    if test == "chi-square":
        counts = np.array(typed["counts"])
        counts = counts.T if counts.shape[1] == 1 else counts
        if counts.size < 2 or (counts < 0).any() or (counts % 1).any() or counts.sum() > 1e9:
            raise InputError(
                _("Type at least two counts: whole numbers from 0, with a total of at most 10⁹.")
            )
        if not counts.any(axis=1).all() or (len(counts) > 1 and not counts.any(axis=0).all()):
            raise InputError(_("A row or column of the counts is all 0. Leave it out."))
        return Evidence(
            _("Outcome"), counts=counts, groups=_numbered(len(counts)), outcomes=_numbered(counts.shape[1])
        )
    rows = np.array(typed["summaries"])
    if (
        rows.shape[1] != 3
        or len(rows) < 2
        or (rows[:, 0] < 1).any()
        or (rows[:, 0] % 1).any()
        or (rows[:, 2] < 0).any()
        or np.abs(rows).max() > 1e12
    ):
        raise InputError(_("Type n, mean and sd for two groups or more, as in 12, 5.1, 1.8; 15, 3.6, 2.2."))
    if test == "welch" and len(rows) > 2:
        raise InputError(_("This test compares exactly two groups."), Fix(_("Use ANOVA"), {"test": "anova"}))
    return Evidence(_("Value"), [Summary(*row) for row in rows.tolist()], groups=_numbered(len(rows)))


EVIDENCE = (typed, source, column, group, test, partner, evidence)
