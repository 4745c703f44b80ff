"""The principal components of the prepared rows, and the first k of them."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from engine.algorithms.decomposition.pca import Components, principal_components
from engine.algorithms.decomposition.svd import left_over
from engine.arrays import Floats
from engine.data.table import Column, Table
from engine.errors import InputError
from engine.runtime.parameters import Integer
from engine.runtime.reporting import inform
from engine.stages.prepare import PREPARATION, Prepared, number_column, refuse_above
from engine.text import _
from engine.views import Fact, Sheet, figure
from engine.views.marks import Values

MOST_COMPONENTS = 400
LONGEST_SHORT_SIDE = 5000

Kept = Annotated[
    int,
    Integer(
        _("Components kept"),
        _("How many of the leading components stand in for the features."),
        low=1,
        high=10,
        maximum=MOST_COMPONENTS,
        span=lambda components: (1, len(components.variances)),
    ),
]


def components(points: Prepared) -> Components:
    n, d = points.x.shape
    if d > LONGEST_SHORT_SIDE:
        refuse_above(LONGEST_SHORT_SIDE, n)
    count = min(n - 1, d)  # centring uses up one dimension
    if count > MOST_COMPONENTS:
        inform(_("the first {shown} of {count:,} components", shown=MOST_COMPONENTS, count=count))
    found = principal_components(points.x, min(count, MOST_COMPONENTS))
    if (points.x[-1] == points.x[0]).all() and (points.x == points.x[0]).all():
        raise InputError(_("All rows are the same, so there is no variance. Choose other features or data."))
    return found


@dataclass(frozen=True)
class Reduction:
    k: int
    shares: Floats  # of the variance, for every component
    errors: Floats  # errors[i] is the mean squared distance of a row from its rebuilding by i components

    @property
    def names(self) -> list[str]:
        return [f"PC{index + 1}" for index in range(len(self.shares))]

    @property
    def share_kept(self) -> float:
        return float(self.shares[: self.k].sum())


def reduction(points: Prepared, components: Components, *, k: Kept = 2) -> Reduction:
    variances, total = components.variances, components.total_variance
    if k > len(variances):
        inform(_("all {count} components kept", count=len(variances)))
    errors = left_over(variances, total) * (1 - 1 / len(points))
    return Reduction(min(k, len(variances)), variances / total, errors)


COMPONENTS = (*PREPARATION, components, reduction)


def component_facts(components: Components, reduction: Reduction) -> list[Fact]:
    summary = _(
        "Keeping {k} of {count:,} dimensions keeps {share}% of the variance.",
        k=reduction.k,
        count=len(components.mean),
        share=figure(100 * reduction.share_kept, 3 if reduction.share_kept < 0.999 else 5),
    )
    return [
        Fact("summary", _("Summary"), summary),
        Fact("share_kept", _("Share of the variance kept"), reduction.share_kept),
        Fact("reconstruction_error", _("Reconstruction error"), float(reduction.errors[reduction.k])),
        Fact("variances", _("Variance of each component"), components.variances),
        Fact("variance_share", _("Share of each component"), reduction.shares),
    ]


def variance_sheet(components: Components, reduction: Reduction) -> Sheet:
    columns: dict[str, Values] = {
        _("Principal component"): reduction.names,
        _("Variance"): components.variances,
        _("Share of the variance"): reduction.shares,
        _("Cumulative share"): reduction.shares.cumsum(),
        _("Reconstruction error"): reduction.errors[1:],
    }
    return Sheet(columns, picks={"k": np.arange(1, len(reduction.shares) + 1)})


def loading_sheet(points: Prepared, components: Components, reduction: Reduction) -> Sheet:
    loadings = dict(zip(reduction.names, components.axes[: reduction.k], strict=False))
    return Sheet({_("Feature"): points.encoder.names, **loadings})


def component_rows(
    table: Table, points: Prepared, components: Components, reduction: Reduction
) -> list[Column]:
    scores = components.project(points.x, reduction.k)
    results = dict(zip(reduction.names, scores.T, strict=False))
    results["reconstruction error"] = components.squared_errors(points.x, scores)
    return [number_column(name, values, points.rows, len(table)) for name, values in results.items()]
