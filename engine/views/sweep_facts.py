"""Which of a sweep's facts tell its story, and which of them share a plot."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from engine.arrays import Floats
from engine.runtime.sweeps import SPREAD
from engine.text import _
from engine.views import Fact, Plot

MOST_DEFAULT_PLOTS = 2
HELD_OUT = re.compile(r"validation_error(_\d+)?")  # several learners are numbered

# Facts in the same units, which are meant to be compared, with the name of their axis. The first family
# that fits takes a fact. A lesson whose facts are in none still gets curves, one to a plot.
FAMILIES = {
    r"(training|validation|bayes)_error(_\d+)?": _("Error"),
    r"bias_squared.*|(exact_)?variance": _("Squared error"),
    r"(exact_)?bias": _("Bias"),
    r"type_[12]_error": _("Error probability"),
    r"(simulated_)?fwer|fdr": _("Error rate"),
    r"map|mle|posterior_mean": _("Estimate"),
    r"jaccard|simple_matching|cosine": _("Similarity"),
    r"sensitivity|specificity": _("Share of rows"),
    r"(keyword|concept)_precision": _("Precision"),
    r".*_operations": _("Operations"),
    r"(lasso|ridge)_w[12]": _("Weight"),
    r"labellings|separable": _("Labellings"),
    r"vc_dimension|margin_bound": _("VC dimension"),
    r"gain(_ratio)?": _("Gain"),
}
# What a sweep is usually run to see, most telling first. The rest follow in the lesson's order.
LEADING = (
    "validation_error", "exact_bias", "bias_squared", "bias_squared_plus_noise", "variance", "p_value",
    "fwer", "power", "type_1_error", "map", "jaccard", "basic_operations", "lasso_w1", "labellings",
    "margin_bound", "gain", "concept_precision",
    "share_kept", "relative_error", "storage_share", "sse", "mean_distance",
    "explained", "removed", "components", "outliers", "clusters", "sensitivity", "auc", "silhouette",
    "nonzero", "leaves", "support_vectors", "n_needed", "effect_size", "log_likelihood",
    "topics_per_document", "words_per_topic", "noise", "impurity", "mean",
)  # fmt: skip


@dataclass(frozen=True)
class SweepPoint:
    values: Mapping[str, Any]
    facts: Sequence[Fact] = field(default_factory=list)
    plot: Plot | None = None
    refusal: str = ""

    def number(self, name: str) -> float:
        return next((float(fact.value) for fact in self.facts if fact.name == name), np.nan)


@dataclass(frozen=True)
class Best:
    values: Mapping[str, Any]
    fact: str
    error: float


def fact_labels(points: Sequence[SweepPoint]) -> dict[str, str]:
    found = {fact.name: fact.label for point in points for fact in point.facts}
    return {
        name: label for name, label in found.items() if name.removesuffix(SPREAD) not in found.keys() - {name}
    }


def series(points: Sequence[SweepPoint], name: str) -> Floats:
    values = np.array([point.number(name) for point in points])
    return np.where(np.isfinite(values), values, np.nan)


def family_of(name: str) -> str:
    return next((pattern for pattern in FAMILIES if re.fullmatch(pattern, name)), name)


def grouped(names: Sequence[str]) -> list[list[str]]:
    groups: dict[str, list[str]] = {}
    for name in names:
        groups.setdefault(family_of(name), []).append(name)
    return list(groups.values())


def varies(points: Sequence[SweepPoint], name: str) -> bool:
    values = series(points, name)
    values = values[~np.isnan(values)]
    return len(values) > 1 and bool(np.ptp(values) > 1e-9 * np.abs(values).max())


def telling_facts(points: Sequence[SweepPoint]) -> list[str]:
    """The leading facts among those that vary and do not just repeat the parameter."""
    run = [point for point in points if point.facts]

    def tells(name: str) -> bool:
        echoes = any(all(each.values[path] == each.number(name) for each in run) for path in run[0].values)
        return varies(points, name) and not echoes

    def rank(group: Sequence[str]) -> int:
        return min(LEADING.index(name) if name in LEADING else len(LEADING) for name in group)

    every = sorted(grouped(list(fact_labels(points))), key=rank)
    groups = [group for group in every if any(map(tells, group))] or every[:1]
    if groups and sum(bool(HELD_OUT.fullmatch(name)) for name in groups[0]) > 1:
        groups = [_learners_errors(points, groups[0])]
    return [name for group in groups[:MOST_DEFAULT_PLOTS] for name in group]


def _learners_errors(points: Sequence[SweepPoint], names: Sequence[str]) -> list[str]:
    """Both errors of the one learner that was tuned; else every learner's held-out error."""
    held_out = [name for name in names if HELD_OUT.fullmatch(name)]
    pairs = [[name.replace("validation", "training"), name] for name in held_out]
    moved = [pair for pair in pairs if any(varies(points, name) for name in pair)]
    return moved[0] if len(moved) == 1 else held_out


def best_point(points: Sequence[SweepPoint], names: Sequence[str]) -> Best | None:
    """Where the held-out error is lowest, if just one is on show."""
    held_out = [name for name in names if HELD_OUT.fullmatch(name)]
    if len(held_out) != 1 or not varies(points, held_out[0]):
        return None
    errors = series(points, held_out[0])
    return Best(points[int(np.nanargmin(errors))].values, held_out[0], float(np.nanmin(errors)))
