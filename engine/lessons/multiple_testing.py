"""Run enough tests and some will be significant by chance. Corrections trade power for protection."""

from typing import Annotated, Literal

import numpy as np

from engine.algorithms.statistics.multiplicity import (
    PROCEDURES,
    adjusted,
    family_error,
    multipliers,
    smallest_null_p,
)
from engine.arrays import Floats, Ints
from engine.data.sources import Source
from engine.data.table import Column, Table
from engine.runtime.lesson import Lesson, Preset
from engine.runtime.parameters import Choice
from engine.stages.families import P_VALUES, Family, family, repeated, source
from engine.stages.prepare import class_column, number_column
from engine.text import _
from engine.views import (
    Axis,
    Bars,
    CurveHandle,
    Fact,
    Groups,
    Labels,
    Lines,
    Mark,
    Plot,
    Points,
    Rule,
    Sheet,
    Worked,
    figure,
    hue,
    p_figure,
    tex,
)
from engine.views.results import SMALLEST_P

NAMES = {"none": _("Naive (none)"), "bonferroni": "Bonferroni", "holm": "Holm", "bh": "Benjamini-Hochberg"}
SHORT_NAMES = {"none": _("Naive"), "bonferroni": "Bonf.", "holm": "Holm", "bh": "BH"}
PROCEDURE = Choice(
    _("Correction"),
    _("Bonferroni and Holm limit the chance of any false positive; Benjamini-Hochberg limits their share."),
    options=NAMES,
)
SIMULATED_SIZES = np.array([1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 300, 500, 1000])
MOST_LISTED = 5000
MOST_ON_A_PLAIN_AXIS = 50


def corrected(family: Family, *, procedure: Annotated[str, PROCEDURE] = "none") -> Floats:
    return adjusted(family.p, procedure)


def rejected(corrected: Floats, *, alpha: float) -> int:
    return int(np.count_nonzero(corrected <= alpha))


def null_minima(*, seed: int) -> Floats:
    return smallest_null_p(SIMULATED_SIZES, 2000, seed)


def ranked(source: str, family: Family, rejected: int, *, alpha: float, procedure: str) -> Plot:
    m = len(family.p)
    rank, p = np.arange(1, m + 1), np.maximum(family.p, SMALLEST_P)
    passed = rank <= rejected
    groups = Groups(np.where(passed, 0, -1), [_("Rejected")], "series", rest=_("Not rejected"))
    if family.real is not None:
        real = family.places < family.real
        names = [_("True positive"), _("False positive"), _("Missed effect")]
        groups = Groups(
            np.select([passed & real, passed, real], [0, 1, 2], -1), names, "series", rest=_("True negative")
        )
    at = np.unique(np.geomspace(1, m, 200).round().astype(int))
    many = m > MOST_ON_A_PLAIN_AXIS
    ends = np.r_[0.85, at, 1.15 * m] if many else np.r_[0.5, at, m + 0.5]
    # Far smaller p-values sit on the floor, so that the thresholds can be told apart.
    floor = p.min(where=p > alpha / m * 1e-6, initial=alpha / m / 3) / 3
    marks: list[Mark] = [
        Lines(ends, alpha / multipliers(each, m)[np.r_[0, at - 1, -1]], colour="muted", width=1, opacity=0.6)
        for each in PROCEDURES
    ]
    if m >= 10:  # with fewer, the lines are too close to name
        places = {"none": 2, "bonferroni": round(0.7 * m), "holm": round(0.85 * m), "bh": round(m**0.75)}
        for each, place in places.items():
            height = alpha / multipliers(each, m)[place - 1]
            anchor: Literal["below", "left"] = "left" if each == "holm" else "below"
            marks.append(
                Labels([place], [height], [SHORT_NAMES[each]], colour="muted", anchor=anchor, scale=0.85)
            )
    marks += [
        Lines(
            ends,
            alpha / multipliers(procedure, m)[np.r_[0, at - 1, -1]],
            colour="ink",
            legend=NAMES[procedure],
        ),
        Points(
            rank,
            np.maximum(p, 1.5 * floor),
            colour=groups,
            rows=family.places if source == P_VALUES else None,
            details={_("p-value"): p}
            | ({_("Test"): [family.names[place] for place in family.places]} if family.names else {}),
        ),
    ]
    sunk = np.count_nonzero(p < 1.5 * floor)
    return Plot(
        _("The p-values, smallest first")
        if family.real is None
        else _("One study's p-values, smallest first"),
        Axis(_("Rank of the p-value"), log=many, integer=not many, limits=(ends[0], ends[-1])),
        Axis(_("p-value"), log=True, limits=(floor, 1.6)),
        marks,
        caption=_("{count:,} are smaller still, and drawn on the floor.", count=sunk) if sunk else "",
    )


def any_false(family: Family, null_minima: Floats, *, alpha: float, procedure: str) -> Plot:
    m = len(family.p)
    sizes = np.union1d(np.geomspace(1, max(1000, m), 200).round().astype(int), [m])
    marks: list[Mark] = []
    for index, (name, levels) in enumerate({"none": alpha, "bonferroni": alpha / SIMULATED_SIZES}.items()):
        colour = hue("series", 1 - index)
        marks.append(Lines(sizes, family_error(name, sizes, alpha), colour=colour, legend=NAMES[name]))
        marks.append(
            Points(
                SIMULATED_SIZES, (null_minima <= levels).mean(axis=0), colour=colour, size=6, shape="circle"
            )
        )
    bead = CurveHandle(
        "tests", sizes, family_error(procedure, sizes, alpha), sizes, int(np.searchsorted(sizes, m))
    )
    return Plot(
        _("Risk of any false positive"),
        Axis(_("Tests m"), log=True),
        Axis("FWER", limits=(0, 1.05)),
        [*marks, Rule("x", m)],
        [bead] if family.real is not None else [],
        caption=_("All nulls true. Dots are simulated."),
    )


def comparison(family: Family, repeated: Ints | None, *, alpha: float, procedure: str) -> Plot:
    at = np.arange(len(PROCEDURES))
    if repeated is None:
        counts = np.array([[np.count_nonzero(adjusted(family.p, each) <= alpha) for each in PROCEDURES]])
    else:
        counts = repeated.mean(axis=2).T
    kind, place = np.divmod(np.arange(counts.size), len(at))
    width, heights = 0.8 / len(counts), counts.ravel()
    left, chosen = place - 0.4 + kind * width, PROCEDURES.index(procedure)
    names = [] if repeated is None else [_("True positive"), _("False positive")]
    top = 1.35 * max(heights.max(), 1)
    return Plot(
        _("Rejections by each correction") if repeated is None else _("Mean rejections in a study"),
        Axis(names=list(SHORT_NAMES.values()), limits=(-0.5, 3.5)),
        Axis(_("Rejected"), limits=(0, top)),
        [
            Bars(chosen - 0.5, chosen + 0.5, 0, top, colour="faint", opacity=0.4),
            Bars(
                left,
                left + width,
                0,
                heights,
                colour=Groups(kind, names, "series"),
                picks={"procedure": PROCEDURES * len(counts)},
            ),
            Labels(
                left + width / 2,
                heights,
                [figure(round(height, 2), 2) for height in heights],
                anchor="above",
                scale=0.85,
            ),
        ],
    )


def findings(family: Family, rejected: int, *, alpha: float, procedure: str) -> list[Fact]:
    m = len(family.p)
    risk, false = float(family_error(procedure, m, alpha)), np.nan
    outcome = _("{rejected:,} of {m:,} tests reject", rejected=rejected, m=m)
    if family.real is not None:
        false = int((family.places[:rejected] >= family.real).sum())
        outcome = _(
            "{rejected:,} of {m:,} simulated tests reject, {false:,} falsely",
            rejected=rejected,
            m=m,
            false=false,
        )
    summary = _(
        "{outcome}. With no real effects, FWER = {risk:.1%}.",
        outcome=outcome,
        risk=risk,
    )
    return [
        Fact("summary", _("Summary"), summary),
        Fact("tests", _("Tests m"), m),
        Fact("rejected", _("Rejected"), rejected),
        Fact("false_positives", _("False positives in this study"), false),
        Fact("fwer", _("FWER of independent true nulls"), risk),
    ]


def long_run(family: Family, repeated: Ints | None, *, procedure: str) -> list[Fact]:
    if repeated is None:
        return []
    true, false = repeated[PROCEDURES.index(procedure)]
    return [
        Fact("simulated_fwer", _("Share of studies with a false positive"), np.mean(false > 0)),
        Fact("fdr", _("False discovery rate"), np.mean(false / np.maximum(true + false, 1))),
        Fact("mean_false_positives", _("False positives in a study, on average"), false.mean()),
        Fact("power", _("Power"), true.mean() / family.real if family.real else np.nan),
    ]


def test_sheet(table: Table, source: str, family: Family, corrected: Floats, rejected: int) -> Sheet:
    places, by_row = family.places[:MOST_LISTED], source == P_VALUES
    names = [
        table.row_name(place) if by_row else family.names[place] if family.names else str(place + 1)
        for place in places.tolist()
    ]
    columns = {
        _("Test"): names,
        _("p-value"): [p_figure(p) for p in family.p[:MOST_LISTED].tolist()],
        _("Adjusted p-value"): [p_figure(p) for p in corrected[:MOST_LISTED].tolist()],
        _("Verdict"): [
            _("reject") if rank < rejected else _("fail to reject") for rank in range(len(places))
        ],
    }
    caption = _("The {count:,} smallest p-values.", count=MOST_LISTED) if len(family.p) > MOST_LISTED else ""
    return Sheet(columns, rows=places if by_row else None, caption=caption)


def per_row(table: Table, source: str, family: Family, corrected: Floats, *, alpha: float) -> list[Column]:
    if source != P_VALUES:
        return []
    return [
        number_column("adjusted p", corrected, family.places, len(table)),
        class_column("rejected", (corrected <= alpha).astype(int), ("no", "yes"), family.places, len(table)),
    ]


def working(family: Family, rejected: int, *, alpha: float, procedure: str) -> list[Worked]:
    m, level, i = len(family.p), tex(alpha), max(rejected, 1)
    steps = [
        Worked(
            _("Any false positive, with no correction"),
            r"1 - (1 - \alpha)^m",
            f"1 - (1 - {level})^{{{m}}} = {tex(family_error('none', m, alpha), 3)}",
        )
    ]
    rules = {
        "bonferroni": (r"\frac{\alpha}{m}", rf"\frac{{{level}}}{{{m}}}"),
        "holm": (r"\frac{\alpha}{m - i + 1}", rf"\frac{{{level}}}{{{m} - {i} + 1}}"),
        "bh": (r"\frac{i \alpha}{m}", rf"\frac{{{i} \cdot {level}}}{{{m}}}"),
    }
    if procedure in rules:
        formula, numbers = rules[procedure]
        bound = tex(alpha / multipliers(procedure, m)[i - 1], 3)
        steps.append(
            Worked(
                _("The threshold at rank {rank:,}", rank=i),
                rf"p_{{(i)}} \leq {formula}",
                f"{numbers} = {bound}",
            )
        )
    return steps


LESSON = Lesson(
    "multiple-testing",
    stages=[source, family, repeated, corrected, rejected, null_minima],
    plots={_("p-values"): ranked, "FWER": any_false, _("Corrections"): comparison},
    facts=[findings, long_run],
    working=working,
    sheets={_("Each test"): test_sheet},
    rows=per_row,
    presets=[
        Preset(
            "naive",
            _("Naive testing"),
            _("No effect is real, yet 100 tests give five discoveries on average, and hardly ever none."),
            {"real_share": 0, "procedure": "none", "repeats": 5000},
        ),
        Preset(
            "bonferroni",
            _("The same, with Bonferroni"),
            _("Testing each at α/m holds the chance of any false discovery to about 5%."),
            {"real_share": 0, "procedure": "bonferroni", "repeats": 5000},
        ),
        Preset(
            "bh",
            _("A share of false discoveries"),
            _(
                "Benjamini-Hochberg finds far more real effects than Bonferroni, and about 5% of its finds "
                "are false."
            ),
            {"tests": 500, "procedure": "bh"},
            plots=("Corrections", "p-values"),
        ),
        Preset(
            "features",
            _("One test per feature"),
            _("Thirty measurements are compared between benign and malignant tumours. Most survive Holm."),
            {"procedure": "holm"},
            Source("breast-cancer"),
            plots=("p-values", "Corrections"),
        ),
    ],
    main=("procedure", "tests", "alpha", "source"),
)
