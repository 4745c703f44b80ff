"""Outliers by profile: describe the normal rows by a centre and a spread, and see who is far from it."""

from collections.abc import Callable
from typing import Annotated

import numpy as np

from engine.algorithms.anomalies.profile import Profile, by_feature, joint
from engine.algorithms.anomalies.ranking import far_fence, is_long_tail
from engine.data.sources import Source
from engine.errors import Fix, InputError
from engine.runtime.lesson import Lesson, Preset
from engine.runtime.parameters import Choice, Flag
from engine.runtime.reporting import checkpoint, warn
from engine.stages.neighbours import short
from engine.stages.outliers import SCORING, Scoring, Verdict, cutoff_kind
from engine.stages.outliers.plots import EVIDENCE_PLOTS, MAP_PLOTS, field
from engine.stages.outliers.report import OUTLIER_SHEETS, label_facts, outlier_facts, outlier_rows
from engine.stages.prepare import Prepared
from engine.text import _
from engine.views import Mark, Points, Rule, Sheet, Worked, tex
from engine.views.differences import minus
from engine.views.marks import Values
from engine.views.scatter import Plane

METHOD = Choice(
    _("Profile"),
    _("A z-score judges each feature alone. The Mahalanobis distance also knows how they move together."),
    options={"zscore": _("z-score"), "mahalanobis": _("Mahalanobis")},
)
ROBUST = Flag(
    _("Robust"), _("Build the profile from the bulk of the rows, so that outliers cannot stretch it.")
)
CUTOFF = cutoff_kind(
    _("Cut-off"),
    _("Higher scores are flagged. Empty takes what 0.27% of normal rows pass, or more for long tails."),
)
MOST_JOINT_FEATURES = 300


def profile(
    points: Prepared, *, method: Annotated[str, METHOD] = "zscore", robust: Annotated[bool, ROBUST] = True
) -> Profile:
    n, d = points.x.shape
    if n < 3:
        raise InputError(_("A profile of normal rows needs at least 3 rows."))
    if method == "zscore":
        return by_feature(points.x, robust)
    if n <= 2 * d + 2 or d > MOST_JOINT_FEATURES:
        raise InputError(
            _(
                "{features:,} features are too many for a covariance of {rows:,} rows. Use at most {most}.",
                features=d,
                rows=n,
                most=min(max((n - 3) // 2, 1), MOST_JOINT_FEATURES),
            ),
            Fix(_("Use z-scores"), {"method": "zscore"}),
        )
    return joint(points.x, robust, checkpoint)


def scoring(points: Prepared, profile: Profile) -> Scoring:
    by_z = _("Largest |z|") if points.x.shape[1] > 1 else "|z|"
    return Scoring(
        by_z if profile.correlation is None else _("Mahalanobis distance"),
        profile.scores(points.x),
        at=profile.scores,
        usual=lambda places: np.tile(profile.centre, (len(places), 1)),
        blame=profile.blame,
    )


def verdict(profile: Profile, scoring: Scoring, *, cutoff: Annotated[float | None, CUTOFF] = None) -> Verdict:
    if cutoff is not None:
        return Verdict.above(cutoff, scoring)
    cut = round(profile.three_sigma, 2)
    if is_long_tail(scoring.values, cut):
        share = np.mean(scoring.values > cut)
        warn(
            _(
                "The data is far from normal: {share:.0%} of the rows pass {cut}. The cut-off was raised.",
                share=share,
                cut=cut,
            ),
            Fix(_("Use {cut}", cut=cut), {"cutoff": cut}),
        )
        cut = short(far_fence(scoring.values))
    return Verdict.above(cut, scoring)


def sketch(plane: Plane, profile: Profile) -> list[Mark]:
    x, y = plane.project(profile.centre)
    if len(profile.centre) == 1:
        return [Rule("y", y, colour="accent", dash="solid", legend=_("centre"))]
    return [Points([x], [y], shape="plus", size=20, outlined=True, legend=_("centre"))]


def profile_sheet(points: Prepared, profile: Profile) -> Sheet:
    encoder = points.encoder
    columns: dict[str, Values] = {
        _("Feature"): encoder.names,
        _("Centre"): encoder.to_units(profile.centre),
        _("Spread"): encoder.spread * profile.spread,
    }
    return Sheet(columns, caption=_("The profile of a normal row, in the data's own units."))


def working(
    points: Prepared,
    row_name: Callable[[int], str],
    profile: Profile,
    scoring: Scoring,
    verdict: Verdict,
    focus: int,
    *,
    robust: bool,
) -> list[Worked]:
    encoder, name, z = points.encoder, row_name(points.rows[focus]), profile.z(points.x[focus])
    worst, score = int(np.abs(z).argmax()), scoring.values[focus]
    value, centre = encoder.to_units(np.array([points.x[focus], profile.centre]))[:, worst]
    gap = minus(value, centre)
    by_median = robust and profile.correlation is None
    lines = [
        Worked(
            _("Row {name}, in {feature}", name=name, feature=encoder.names[worst]),
            r"z = \frac{x - \mathrm{median}}{1.4826\,\mathrm{MAD}}"
            if by_median
            else r"z = \frac{x - \mu}{\sigma}",
            rf"\frac{{{gap}}}{{{tex(profile.spread[worst] * encoder.spread[worst])}}} = {tex(z[worst], 3)}",
        )
    ]
    against = verdict.compared(score)
    caption = _("Its score against the cut-off")
    if profile.correlation is None:
        return [*lines, Worked(caption, r"s(x) = \max_j |z_j|", f"s(x) = {against}")]
    if len(z) == profile.rank == 2:  # the matrix product can then be written out
        r, (a, b) = profile.correlation[0, 1], z
        cross = f"{'+' if r * a * b < 0 else '-'} {tex(abs(2 * r * a * b), 3)}"
        terms = f"{tex(a * a, 3)} {cross} + {tex(b * b, 3)}"
        return [
            Worked(
                _("Row {name}: its two z-scores, and the correlation r", name=name),
                r"z_j = \frac{x_j - \mu_j}{\sigma_j}",
                rf"z_1 = {tex(a, 3)}, \; z_2 = {tex(b, 3)}, \; r = {tex(r, 3)}",
            ),
            Worked(
                caption,
                r"s(x) = \sqrt{\frac{z_1^2 - 2 r z_1 z_2 + z_2^2}{1 - r^2}}",
                rf"\sqrt{{\frac{{{terms}}}{{{tex(1 - r * r, 3)}}}}} = {against}",
            ),
        ]
    return [
        *lines,
        Worked(caption, r"\sqrt{(x-\mu)^T \Sigma^{-1} (x-\mu)}", rf"\sqrt{{{tex(score**2)}}} = {against}"),
    ]


PLAIN = {"scale": "none", "method": "mahalanobis", "robust": False}
LESSON = Lesson(
    "outliers-profile",
    stages=[*SCORING, profile, scoring, verdict, sketch, field],
    plots={**MAP_PLOTS, **EVIDENCE_PLOTS},
    facts=[outlier_facts, label_facts],
    working=working,
    sheets={**OUTLIER_SHEETS, _("Profile"): profile_sheet},
    rows=outlier_rows,
    example=Source("correlated"),
    example_settings={"scale": "none", "method": "mahalanobis"},
    presets=[
        Preset(
            "together",
            _("Odd only together"),
            _("z-scores miss the three rows that are ordinary in x and in y alone. Mahalanobis finds them."),
            {"method": "zscore"},
        ),
        Preset(
            "masking",
            _("Outliers hide each other"),
            _("A fifth of the rows stretch the plain profile until none of them is flagged. Tick Robust."),
            PLAIN,
            Source("crowd"),
        ),
        Preset(
            "majority",
            _("When outliers are not rare"),
            _("With 60% faulty rows even the robust profile describes the fault, and flags the normal rows."),
            {**PLAIN, "robust": True},
            Source("crowd", {"share": 0.6}),
        ),
        Preset(
            "days",
            _("Find the odd days"),
            _("One column beside a date: five days leave the normal band."),
            {},
            Source("daily-sales"),
            plots=("Map", "Over time"),
        ),
    ],
    main=("method", "robust", "cutoff"),
)
