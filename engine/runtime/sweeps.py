"""One lesson run at many values of a parameter or two."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

from engine.data.table import Table
from engine.runtime.fields import Field
from engine.runtime.lesson import Lesson
from engine.runtime.parameters import Choice, Integer, Number, resolve
from engine.runtime.runner import Run
from engine.views import Fact

if TYPE_CHECKING:
    import pandas as pd

SPREAD = "_sd"  # the fact "error_sd" is the spread of the fact "error"


def sweep_values(field: Field, count: int) -> list[Any]:
    """About `count` values along a slider, or the options of a choice."""
    kind = field.kind
    if isinstance(kind, Choice) and not callable(kind.options):
        return list(kind.options)[: 2 * count]
    assert isinstance(kind, Number)
    if isinstance(kind, Integer) and kind.high - kind.low < 1.5 * count:
        return list(range(int(kind.low), int(kind.high) + 1))
    return list(dict.fromkeys(kind.at(share) for share in np.linspace(0, 1, count).tolist()))


def varied(run: Run, changes: Mapping[str, Any]) -> Run:
    """The same run with other values, sharing its cache."""
    return replace(run, values=resolve(run.lesson.parameters, {**run.values, **changes}), heard={})


def numeric_facts(run: Run, seeds: int = 1) -> list[Fact]:
    """The facts that are single numbers. With several seeds: their means, and their spreads."""
    facts = [fact for fact in run.all_facts() if isinstance(fact.value, Real)]
    if seeds == 1 or "seed" not in run.values:
        return facts
    others = (varied(run, {"seed": (run.values["seed"] + shift) % 2**32}) for shift in range(1, seeds))
    repeats = [{fact.name: fact.value for fact in each} for each in (facts, *map(numeric_facts, others))]
    merged = []
    for fact in facts:
        values = np.array([repeat.get(fact.name, np.nan) for repeat in repeats], float)
        if not fact.name.endswith(SPREAD):
            spread = values.std(ddof=1) if np.isfinite(values).all() else np.nan
            merged += [
                Fact(fact.name, fact.label, values.mean()),
                Fact(fact.name + SPREAD, fact.label, spread),
            ]
    return merged


def sweep_frame(
    lesson: Lesson, table: Table | None, parameter: str, values: Iterable[Any], settings: Mapping[str, Any]
) -> "pd.DataFrame":
    import pandas as pd

    base = Run.of(lesson, table, settings)
    given: Sequence[Any] = list(values)
    runs = [varied(base, {parameter: value}) for value in given]  # a bad value is refused before any work
    lines = [
        {parameter: value}
        | {fact.name: fact.value for fact in numeric_facts(runs.pop(0)) if fact.name != parameter}
        for value in given
    ]
    return pd.DataFrame(lines)
