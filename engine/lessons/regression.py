"""Least squares: the line, or polynomial, with the smallest sum of squared residuals."""

from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Floats
from engine.data.sources import Source
from engine.learners import Learner, Task, varying
from engine.learners.linear import DEGREE, LeastSquares, LeastSquaresModel
from engine.runtime.lesson import Lesson, Preset
from engine.runtime.reporting import warn
from engine.stages import regressor
from engine.stages.validation import VALIDATION, ErrorCurve, Folds, error_curve
from engine.text import _, listing
from engine.views import (
    Area,
    Axis,
    Fact,
    Lines,
    Mark,
    Plot,
    Points,
    Rule,
    Segments,
    Sheet,
    Viewport,
    Worked,
    figure,
    p_figure,
    tex,
)
from engine.views.marks import Values

MOST_RESIDUALS_DRAWN = 300
MOST_CURVE_TERMS = 200
MOST_CURVE_CELLS = 30_000_000  # rows times terms


@dataclass(frozen=True)
class Estimates:
    """Of the intercept and each plain power. A term that was left out has no standard error."""

    names: list[str]
    values: Floats
    errors: Floats
    t: Floats
    p: Floats
    reach: float  # half a 95% interval, in standard errors


def coefficients(model: LeastSquaresModel) -> Floats:
    solution, names = model.solution, model.basis.names
    if solution.freedom == 0:
        warn(_("With as many terms as rows the fit is exact, and says nothing about new rows."))
    elif left_out := [name for index, name in enumerate(names) if index not in solution.kept]:
        warn(_("Left out, as constant or a combination of earlier terms: {names}.", names=listing(left_out)))
    return model.basis.expansion.to_powers() @ np.r_[solution.intercept, solution.weights]


def estimates(model: LeastSquaresModel, coefficients: Floats) -> Estimates:
    from scipy.special import stdtr, stdtrit

    errors = model.solution.standard_errors(model.basis.expansion.to_powers())
    errors[errors == 0] = np.nan
    t, freedom = coefficients / errors, model.solution.freedom
    names = [_("(intercept)"), *model.basis.names]
    return Estimates(names, coefficients, errors, t, 2 * stdtr(freedom, -np.abs(t)), stdtrit(freedom, 0.975))


def by_degree(task: Task, family: Learner, folds: Folds) -> ErrorCurve:
    curved = sum(column.type != "nominal" for column in task.features)
    terms = min(MOST_CURVE_TERMS, MOST_CURVE_CELLS // len(task))
    highest = max(1, min(int(DEGREE.high), terms // max(curved, 1)))
    return error_curve(task, family, folds, "degree", range(highest + 1))


def fit(
    task: Task, model: LeastSquaresModel, fitted: Floats, estimates: Estimates, viewport: Viewport | None
) -> Plot:
    column = task.features[0]
    if len(task.features) > 1 or column.is_coded or column.missing[task.rows].any():
        return regressor.predicted_against_actual(task, fitted)
    x = column.values[task.rows]
    low, high = viewport[:2] if viewport else (x.min(), x.max())
    grid = np.linspace(low, high, 300)
    terms = model.basis.terms([replace(column, values=grid)], np.arange(len(grid)))
    line = model.solution.predict(terms)
    band = estimates.reach * model.solution.standard_errors(np.column_stack([np.ones(len(grid)), terms]))
    marks: list[Mark] = []
    if np.isfinite(band).all():
        marks.append(
            Area.between(grid, line - band, line + band, opacity=0.15, legend=_("95% band of the mean"))
        )
    if len(task) <= MOST_RESIDUALS_DRAWN:
        marks.append(
            Segments(x, task.y, x, fitted, colour="bad", width=1, opacity=0.6, legend=_("Residuals"))
        )
    marks += [Points(x, task.y, colour="ink", opacity=0.75, rows=task.rows), Lines(grid, line, width=2.5)]
    across, up = (regressor.padded(values, 0.08) for values in (x, task.y))
    return Plot(
        _("The least-squares fit"),
        Axis(column.name, limits=across, dates=column.type == "datetime"),
        Axis(task.target, limits=up),
        marks,
        caption=_slope(estimates),
        columns=(column.name, task.target) if column.is_numeric else None,
    )


def _slope(estimates: Estimates) -> str:
    if len(estimates.values) != 2 or np.isnan(estimates.errors[1]):
        return ""
    around = estimates.values[1] + estimates.reach * estimates.errors[1] * np.array([-1, 0, 1])
    low, slope, high = (figure(each, 3) for each in around)
    return _("Slope {slope}; 95% interval {low} to {high}", slope=slope, low=low, high=high)


def against_degree(task: Task, by_degree: ErrorCurve, *, degree: int) -> Plot:
    axis, ceiling = Axis(DEGREE.label, integer=True), 1.5 * float(task.y.var())
    return regressor.squared_error_plot(
        by_degree, degree, _("Error against degree"), axis, ceiling, integer=True
    )


def evidence(estimates: Estimates) -> Plot | None:
    shown = 1 + np.flatnonzero(np.isfinite(estimates.t[1:]))
    if not len(shown):
        return None
    t, places = estimates.t[shown], np.arange(len(shown))
    details: dict[str, Values] = {_("Coefficient"): estimates.values[shown], _("p-value"): estimates.p[shown]}
    return Plot(
        _("Evidence for each term"),
        Axis(_("t = coefficient / standard error")),
        Axis(names=[estimates.names[index] for index in shown], reverse=True),
        [
            *(Rule("x", side * estimates.reach) for side in (-1, 1)),
            Segments(0 * t, places, t, places, width=3),
            Points(t, places, size=9, details=details),
        ],
        caption=_("Beyond the dashed lines, p < 0.05."),
    )


def findings(task: Task, model: LeastSquaresModel, coefficients: Floats) -> list[Fact]:
    solution = model.solution
    r2 = 1 - solution.residual_squares / (solution.total_squares or np.nan)
    summary = _(
        "On the training rows, the fit explains R² = {r2} of the variance of “{target}”.",
        r2=figure(r2, 6 if r2 > 0.999 else 3),
        target=task.target,
    )
    return [
        Fact("summary", _("Summary"), summary),
        Fact("r2", _("R² on the training rows"), r2),
        Fact("adjusted_r2", _("Adjusted R²"), 1 - (1 - r2) * (len(task) - 1) / (solution.freedom or np.nan)),
        Fact("residual_standard_error", _("Residual standard error"), np.sqrt(solution.noise_variance)),
        Fact("intercept", _("Intercept"), coefficients[0]),
        Fact("terms", _("Terms"), model.basis.names),
        Fact("coefficients", _("Coefficients"), coefficients[1:]),
    ]


def coefficient_table(estimates: Estimates, *, scale: str) -> Sheet:
    reach = estimates.reach * estimates.errors
    return Sheet(
        {
            _("Term"): estimates.names,
            _("Coefficient"): estimates.values,
            _("Standard error"): estimates.errors,
            "t": estimates.t,
            _("p-value"): [p_figure(p) for p in estimates.p],
            _("95% from"): estimates.values - reach,
            _("95% to"): estimates.values + reach,
        },
        caption="" if scale == "none" else _("Of the scaled features, not per unit"),
    )


def working(model: LeastSquaresModel, coefficients: Floats) -> list[Worked]:
    solution, expansion = model.solution, model.basis.expansion
    left, total = solution.residual_squares, solution.total_squares
    symbols = ["", "x", "x^2", "x^3"] if not expansion.feature.any() else ["", "x_1", "x_2", "x_3"]
    terms = [f"{tex(value, 3)} {symbol}" for value, symbol in zip(coefficients, symbols, strict=False)]
    equation = " + ".join(terms + [r"\dots"] * (len(coefficients) > 4)).replace("+ -", "- ")
    return [
        Worked(_("The fitted function"), r"\hat{y} = w_0 + \sum_j w_j x_j", equation),
        Worked(_("The weights minimise"), r"RSS = \sum_i (y_i - \hat{y}_i)^2", f"RSS = {tex(left)}"),
        Worked(
            _("The share of the variance explained"),
            r"R^2 = 1 - \frac{RSS}{TSS}, \quad TSS = \sum_i (y_i - \bar{y})^2",
            rf"1 - \frac{{{tex(left)}}}{{{tex(total)}}} = {tex(1 - left / (total or np.nan), 3)}",
        ),
    ]


LESSON = Lesson(
    "regression",
    stages=[
        *regressor.NUMBER_TASK,
        ("learner", LeastSquares),
        ("family", varying(LeastSquares, "degree")),
        *VALIDATION,
        regressor.fitted,
        coefficients,
        estimates,
        by_degree,
    ],
    plots={
        _("Fit"): fit,
        _("Residuals"): regressor.residuals,
        _("Error against degree"): against_degree,
        _("Terms"): evidence,
    },
    facts=[findings, regressor.scores],
    working=working,
    sheets={_("Coefficients"): coefficient_table},
    rows=regressor.predictions,
    predictor=regressor.predictor,
    example=Source("curve", {"size": 30, "seed": 4}),
    example_settings={"degree": 3},
    presets=[
        Preset(
            "line",
            _("A straight line fits"),
            _("The truth is 2x − 1. The slope's 95% interval holds 2, and the residuals show no pattern."),
            {"degree": 1},
            Source("curve", {"function": "line", "size": 40}),
        ),
        Preset(
            "underfit",
            _("Too low a degree"),
            _("A line cannot follow the wave, and leaves a pattern in the residuals."),
            {"degree": 1},
        ),
        Preset(
            "overfit",
            _("Too high a degree"),
            _("Degree 12 has a higher R² than degree 3, and a far higher held-out error."),
            {"degree": 12},
        ),
    ],
    main=("degree",),
)
