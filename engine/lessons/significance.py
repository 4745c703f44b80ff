"""A significance test asks how surprising the data would be if the null hypothesis were true."""

from dataclasses import replace

import numpy as np

from engine.algorithms.statistics.significance import Outcome, Question, expected_under_null
from engine.arrays import Floats
from engine.data.sources import Source
from engine.runtime.lesson import Lesson, Preset
from engine.stages.evidence import EVIDENCE, ONE_MEAN, TESTS, Evidence
from engine.stages.verdict import ONE_TAILED, VERDICT
from engine.text import _
from engine.views import (
    Axis,
    Bars,
    Fact,
    Groups,
    Labels,
    Plot,
    Points,
    Rule,
    Segments,
    Sheet,
    Worked,
    figure,
    p_figure,
    telling_digits,
    tex,
)
from engine.views.differences import minus
from engine.views.distributions import box_plot
from engine.views.null_law import continuous_null, discrete_null, p_statement, shuffled_null
from engine.views.results import SMALLEST_P

SYMBOLS = {"z": "z", "anova": "F", "chi-square": "χ²", "binomial": "k", "permutation": "D"}
EFFECTS = {"anova": "η²", "chi-square": "V", "binomial": "h"}
# The statistic as a random variable, and its observed value.
VARIABLES = {"z": ("Z", "z"), "anova": ("F", "f"), "chi-square": ("X^2", r"\chi^2"), "binomial": ("K", "k")}
MOST_GROUPS_NAMED = 12


def _estimated(test: str, evidence: Evidence) -> str:
    if test in ("welch", "permutation"):
        return _(
            "Difference in means ({first} − {second})", first=evidence.groups[0], second=evidence.groups[1]
        )
    names = {
        "paired": _("Mean difference"),
        "binomial": _("Probability p"),
        "anova": _("Share of variance η²"),
        "chi-square": _("Cramér's V"),
    }
    return names.get(test, _("Mean"))


def null_distribution(test: str, outcome: Outcome, question: Question, shuffled: Floats) -> Plot:
    if test == "permutation":
        return shuffled_null(outcome, question, shuffled)
    if test == "binomial":
        return discrete_null(outcome, question)
    return continuous_null(outcome, question, SYMBOLS.get(test, "t"))


def data(test: str, evidence: Evidence, outcome: Outcome) -> Plot:
    if not evidence.summaries:
        return _counts(test, evidence, outcome)
    split, observed = evidence.grouping, evidence.observed
    x, y = Axis(split.column.name if split else "", names=evidence.groups), Axis(evidence.name)
    at, (_sizes, means, sds) = np.arange(len(evidence.groups)), np.transpose(evidence.summaries)
    if observed is None:
        bars = [Segments(at, means - sds, at, means + sds, width=3)]
        plot = Plot(_("Mean ± one sd"), replace(x, limits=(-0.6, len(at) - 0.4)), y, bars)
    else:
        codes = split.codes if split else np.zeros(len(observed.rows), int)
        plot = box_plot(_("The data; ◆ is the mean"), y, observed.values, observed.rows, x, codes)
    claim = [Rule("y", outcome.null, label="H0")] if test in ONE_MEAN else []
    centres = Points(
        at, means, colour="paper", shape="diamond", size=10, outlined=True, details={_("Mean"): means}
    )
    return replace(plot, marks=[*plot.marks, *claim, centres])


def _expected(test: str, counts: Floats, outcome: Outcome) -> Floats:
    return (
        counts.sum() * np.array([[1 - outcome.null, outcome.null]])
        if test == "binomial"
        else expected_under_null(counts)
    )


def _counts(test: str, evidence: Evidence, outcome: Outcome) -> Plot:
    counts, groups = evidence.counts.ravel(), len(evidence.counts)
    expected = _expected(test, evidence.counts, outcome).ravel()
    group, place = np.divmod(np.arange(len(counts)), len(evidence.outcomes))
    left = place - 0.4 + 0.8 * group / groups
    right, details = left + 0.8 / groups, {_("Observed"): counts, _("Expected under H0"): expected}
    colour = Groups(group, evidence.groups if 1 < groups <= MOST_GROUPS_NAMED else ())
    return Plot(
        _("Counts; lines show H0"),
        Axis(evidence.name, names=evidence.outcomes),
        Axis(_("Counts"), integer=True, limits=(0, 1.3 * max(counts.max(), expected.max()))),
        [
            Bars(left, right, 0, counts, colour=colour, opacity=0.8, outline="paper", details=details),
            Segments(left, expected, right, expected, colour="ink", width=2.5),
        ],
    )


def _digits(outcome: Outcome) -> int:
    return telling_digits((outcome.estimate, *outcome.interval), 4)


def estimate(test: str, evidence: Evidence, outcome: Outcome, question: Question) -> Plot:
    ends = [end for end in (*outcome.interval, outcome.estimate, outcome.null) if np.isfinite(end)]
    margin = (np.ptp(ends) or 1.0) / 3
    limits = min(ends) - margin / (8 if test in ONE_TAILED else 1), max(ends) + margin
    if test == "binomial":
        limits = max(limits[0], -0.02), min(limits[1], 1.02)
    low, high = np.clip(outcome.interval, *limits)
    first, last = (figure(end, _digits(outcome)) for end in outcome.interval)
    written = _("{low} to {high}", low=first, high=last)
    return Plot(
        _("Estimate and {level:.4g}% interval", level=100 * (1 - question.alpha)),
        Axis(_estimated(test, evidence), limits=limits),
        Axis(hidden=True, limits=(-1, 1)),
        [
            Rule("x", outcome.null, label="H0"),
            Segments([low], [0], [high], [0], width=4),
            Points([outcome.estimate], [0], size=13, outlined=True),
            Labels([sum(limits) / 2], [-0.3], [written], anchor="below", boxed=True),
        ],
    )


def findings(test: str, evidence: Evidence, outcome: Outcome, question: Question) -> list[Fact]:
    verdict = _("reject") if outcome.p <= question.alpha else _("fail to reject")
    degrees = f"({', '.join(figure(df, 3).replace(',', '') for df in outcome.df)})" if outcome.df else ""
    effect = EFFECTS.get(test, "d")
    summary = _(
        "{test}: {statistic}, {p}, {effect}; {verdict} {null} at α = {alpha:.3g}.",
        test=TESTS[test],
        statistic=f"{SYMBOLS.get(test, 't')}{degrees} = {figure(outcome.statistic, 3)}",
        p=p_statement(outcome.p),
        effect=f"{effect} = {figure(outcome.effect, 2)}",
        verdict=verdict,
        null=f"μ = {figure(outcome.null, 15)}" if test in ONE_MEAN else "H0",
        alpha=question.alpha,
    )
    df = outcome.df if len(outcome.df) == 2 else (*outcome.df, np.nan)[0]
    return [
        Fact("summary", _("Summary"), summary),
        Fact("statistic", _("Test statistic"), outcome.statistic),
        Fact("df", _("Degrees of freedom"), df),
        Fact("p_value", _("p-value"), outcome.p, p_figure(outcome.p)),
        Fact("verdict", _("Verdict"), verdict),
        Fact(
            "estimate",
            _estimated(test, evidence),
            outcome.estimate,
            figure(outcome.estimate, _digits(outcome)),
        ),
        Fact(
            "interval", _("Confidence interval"), outcome.interval, figure(outcome.interval, _digits(outcome))
        ),
        Fact("effect_size", _("Effect size {symbol}", symbol=effect), outcome.effect),
        Fact(
            "n", _("Observations n"), int(sum(each.n for each in evidence.summaries) + evidence.counts.sum())
        ),
    ]


def group_sheet(test: str, evidence: Evidence, outcome: Outcome) -> Sheet:
    if evidence.summaries:
        sizes, means, sds = np.transpose(evidence.summaries)
        return Sheet(
            {
                _("Group"): evidence.groups,
                "n": sizes.astype(int),
                _("Mean"): means,
                _("Standard deviation"): sds,
            }
        )
    groups = [name for name in evidence.groups for _outcome in evidence.outcomes]
    return Sheet(
        {
            **({_("Group"): groups} if len(evidence.groups) > 1 else {}),
            _("Outcome"): list(evidence.outcomes) * len(evidence.groups),
            _("Observed"): evidence.counts.ravel().astype(int),
            _("Expected under H0"): _expected(test, evidence.counts, outcome).ravel(),
        }
    )


def _statistic(test: str, evidence: Evidence, outcome: Outcome) -> tuple[str, str]:
    gap = minus(outcome.estimate, outcome.null)
    match test:
        case "binomial":
            return (
                r"K \sim \mathrm{Bin}(n, p_0)",
                rf"\mathrm{{Bin}}({tex(evidence.counts.sum())}, {tex(outcome.null)}),\ k",
            )
        case "chi-square":
            seen, expected = tex(evidence.counts[0, 0]), tex(expected_under_null(evidence.counts)[0, 0], 3)
            return (
                r"\chi^2 = \sum \frac{(O - E)^2}{E}",
                rf"\frac{{({seen} - {expected})^2}}{{{expected}}} + \ldots",
            )
        case "anova":
            formula = r"F = \frac{\mathrm{MS}_{\mathrm{between}}}{\mathrm{MS}_{\mathrm{within}}}"
            return formula, rf"\frac{{{tex(outcome.terms[0])}}}{{{tex(outcome.terms[1])}}}"
        case "permutation":
            return r"D = \bar{x}_1 - \bar{x}_2", minus(evidence.summaries[0].mean, evidence.summaries[1].mean)
        case "welch":
            formula = r"t = \frac{\bar{x}_1 - \bar{x}_2 - \delta_0}{\sqrt{s_1^2 / n_1 + s_2^2 / n_2}}"
            return formula, rf"\frac{{{gap}}}{{{tex(outcome.terms[0])}}}"
    n = evidence.summaries[0].n
    symbol, sd = ("z", r"\sigma") if test == "z" else ("t", "s")
    formula = rf"{symbol} = \frac{{\bar{{x}} - \mu_0}}{{{sd} / \sqrt{{n}}}}"
    return formula, rf"\frac{{{gap}}}{{{tex(outcome.terms[0] * np.sqrt(n))} / \sqrt{{{tex(n)}}}}}"


def working(test: str, evidence: Evidence, outcome: Outcome, question: Question) -> list[Worked]:
    formula, numbers = _statistic(test, evidence, outcome)
    first = Worked(_("Test statistic"), formula, f"{numbers} = {tex(outcome.statistic, 3)}")
    p = f"= {tex(outcome.p, 3)}" if outcome.p >= SMALLEST_P else "< 10^{-300}"
    if test == "permutation":
        numbers = rf"\frac{{1 + {tex(outcome.terms[0])}}}{{1 + {tex(outcome.terms[1])}}} {p}"
        return [first, Worked(_("m of the B shuffles are as extreme"), r"p = \frac{1 + m}{1 + B}", numbers)]
    both = question.alternative == "two-sided"
    caption = _("The chance of a result as extreme")
    if test == "binomial" and both:
        return [first, Worked(caption, r"p = \sum_{P(j) \leq P(k)} P(j)", f"p {p}")]
    variable, observed = VARIABLES.get(test, ("T", "t"))
    if both:
        variable, observed = f"|{variable}|", f"|{observed}|"
    event = variable + (r" \leq" if question.alternative == "less" else r" \geq")
    seen = tex(abs(outcome.statistic) if both else outcome.statistic, 3)
    return [first, Worked(caption, rf"p = P({event} {observed} \mid H_0)", f"P({event} {seen}) {p}")]


LESSON = Lesson(
    "significance",
    stages=[*EVIDENCE, *VERDICT],
    plots={_("Null distribution"): null_distribution, _("Observations"): data, _("Estimate"): estimate},
    facts=[findings],
    working=working,
    sheets={_("Groups"): group_sheet},
    example=Source("sleep-trial"),
    presets=[
        Preset(
            "coin",
            _("60 heads in 100 tosses"),
            _(
                "A fair coin is this far from 50 in 5.7% of runs. We fail to reject, which does not prove "
                "it fair."
            ),
            {"test": "binomial", "source": "typed", "n": 100, "successes": 60},
        ),
        Preset(
            "one-sided",
            _("The same, one-sided"),
            _("One tail halves the p-value and flips the verdict. Choose the side before seeing the data."),
            {"test": "binomial", "source": "typed", "n": 100, "successes": 60, "alternative": "greater"},
        ),
        Preset(
            "tiny-effect",
            _("Significant, but tiny"),
            _(
                "With 100,000 people, three minutes of sleep are highly significant. Read the effect size "
                "too."
            ),
            data=Source("sleep-trial", {"size": 100_000, "effect": 0.05}),
            plots=("Observations", "Null distribution", "Estimate"),
        ),
        Preset(
            "shuffle",
            _("Shuffle the labels"),
            _("With no formula at all, shuffling gives nearly the same p-value as Welch's test: 0.136."),
            {"test": "permutation"},
        ),
    ],
    main=("test", "alternative", "alpha", "column", "group", "source"),
)
