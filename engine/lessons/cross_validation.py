"""Cross-validation: every row is tested once, by a model that never saw it."""

from dataclasses import replace

import numpy as np

from engine.data.sources import Source
from engine.learners import Classifier, Task
from engine.learners.baseline import Majority
from engine.runtime.lesson import Lesson, Preset
from engine.stages.classifier import BINARY_ONLY, CLASS_TASK, averaging, baseline_error, rows_judged
from engine.stages.comparison import Entrant, best_of, entrants, learners, predictions, predictor, validations
from engine.stages.validation import Folds, error_facts, folds, spread, training_error
from engine.text import _, listing
from engine.views import (
    Axis,
    Bars,
    Fact,
    Groups,
    Image,
    Labels,
    Mark,
    Members,
    Plot,
    Points,
    Rule,
    Segments,
    Sheet,
    Timeline,
    Worked,
    hue,
    tex,
)
from engine.views.evaluation import actual_axis, confusion_marks, legend_names, roc_plot

MOST_DIAGRAM_ROWS = 400
MOST_ON_ONE_LINE = 3  # learners whose names fit above their matrices


def with_spread(mean: float, sd: float, digits: int) -> str:
    return f"{mean:.{digits}f}" + ("" if np.isnan(sd) else f" ± {sd:.{digits}f}")


def roc(task: Task, folds: Folds, entrants: list[Entrant], positive: int) -> Plot:
    """The learners are named in the empty corner under the curves, where they cost no height."""
    lines: list[Mark] = []
    names = []
    for index, each in enumerate(entrants):
        auc = with_spread(each.ranking.auc, spread(each.ranking.fold_aucs), 3)
        names.append(_("{name}: {auc}", name=each.name, auc=auc))
        lines.append(each.ranking.line(colour=hue("series", index)))
    order, pitch = np.arange(len(names)), min(0.14, max(0.55 / len(names), 0.085))
    labels = Labels(
        np.full(len(names), 1.02),
        pitch * (order[::-1] + 0.5),
        names,
        colour=Groups(order, palette="series"),
        anchor="left",
        room=(0.85, pitch),
    )
    words = {"rows": rows_judged(folds), "averaging": averaging(task, positive)}
    if len(entrants[0].ranking.curves) > 1:
        return roc_plot([*lines, labels], _("{rows} AUC ± sd over folds; {averaging}", **words))
    return roc_plot([*lines, labels], _("{rows} AUC ({averaging})", **words))


def accuracies(folds: Folds, entrants: list[Entrant], baseline_error: float) -> Plot:
    marks: list[Mark] = [Rule("x", 100 * (1 - baseline_error))]
    for index, each in enumerate(entrants):
        mean, sd, colour = 100 * each.accuracy, 100 * each.validation.error_sd, hue("series", index)
        if not np.isnan(sd):
            per_fold = 100 * (1 - each.validation.fold_errors)
            marks.append(Segments([mean - sd], [index], [mean + sd], [index], colour=colour, width=3))
            marks.append(
                Points(
                    per_fold,
                    np.full(len(per_fold), index),
                    colour=colour,
                    size=7,
                    shape="circle",
                    opacity=0.5,
                )
            )
        marks.append(Points([mean], [index], colour=colour, size=11, shape="diamond", outlined=True))
        marks.append(Labels([mean], [index - 0.08], [with_spread(mean, sd, 1)], anchor="above", scale=0.9))
    down = Axis(names=[each.name for each in entrants], limits=(-0.8, len(entrants) - 0.6), reverse=True)
    caption = _("Dashed: the majority class, {share:.1%}", share=1 - baseline_error)
    return Plot(
        _("{rows} accuracy", rows=rows_judged(folds)), Axis(_("Accuracy (%)")), down, marks, caption=caption
    )


def confusions(task: Task, folds: Folds, entrants: list[Entrant]) -> Plot:
    size = len(task.classes)
    lefts = np.arange(len(entrants)) * size * 1.15
    tested = entrants[0].validation.once.tested
    answers = {left: each.validation.once.answers for left, each in zip(lefts, entrants, strict=True)}
    headroom = size * (0.25 if len(entrants) <= MOST_ON_ONE_LINE else 0.42)
    names, above = [each.name for each in entrants], np.full(len(entrants), -0.5 - headroom / 2)
    marks = [
        *confusion_marks(tested.y, answers, tested.rows, task.classes),
        Labels(
            lefts + (size - 1) / 2,
            above,
            names,
            scale=0.85,
            room=(1.12 * size, headroom),
            elide=True,
            wrap=True,
        ),
    ]
    positions = np.add.outer(lefts, np.arange(size)).ravel()
    across = Axis(
        _("Predicted class"),
        names=task.classes * len(entrants),
        positions=positions,
        limits=(-0.5, positions[-1] + 0.5),
    )
    return Plot(
        _("{rows} confusion matrices", rows=rows_judged(folds)),
        across,
        replace(actual_axis(task.classes), limits=(-0.5 - headroom, size - 0.5)),
        marks,
        caption=_("Of the first repeat") if len(folds) > folds.count else "",
    )


def diagram(task: Task, folds: Folds, step: int | None) -> Plot:
    """Rows are sorted by fold and class, so each test fold is a block that shows its mix of classes."""
    order = np.lexsort((task.y, folds.fold[0]))
    shown = order[np.linspace(0, len(task) - 1, min(len(task), MOST_DIAGRAM_ROWS)).astype(int)]
    tested = (folds.fold[:, None, shown] == np.arange(folds.count)[:, None]).reshape(len(folds), -1)
    played = np.arange(len(folds))[:, None] <= (len(folds) if step is None else step)
    cells = Groups(np.where(tested, task.y[shown], -1), legend_names(task.classes), title=task.target)
    marks: list[Mark] = [
        Image(
            (0, len(task), 0.5, len(folds) + 0.5),
            colour=cells,
            strength=np.where(tested, 1.0, 0.3) * np.where(played, 1.0, 0.25),
        )
    ]
    if step is not None and step < len(folds):
        marks.append(Bars([0], [len(task)], step + 0.5, step + 1.5, opacity=0.0, outline="ink"))
    down = Axis(_("Fold"), integer=True, reverse=True, limits=(0.5, len(folds) + 0.5))
    return Plot(
        _("The folds"),
        Axis(_("Rows, in the order of their folds"), limits=(0, len(task))),
        down,
        marks,
        caption=_("Colour is tested; grey is learned from")
        if folds.held_out
        else _("The same rows are learned from and tested"),
    )


def leaderboard(
    task: Task, folds: Folds, entrants: list[Entrant], baseline_error: float, positive: int
) -> Sheet:
    lines = [
        (each.accuracy, each.validation.error_sd, each.ranking.auc, spread(each.ranking.fold_aucs))
        for each in entrants
    ]
    headings = _("Accuracy"), _("Its sd"), "AUC", _("AUC's sd")
    names = [each.name for each in entrants]
    if not any(isinstance(each.learner, Majority) for each in entrants):
        names.append(Majority.title)
        lines.append((1 - baseline_error, np.nan, 0.5, np.nan))
    return Sheet(
        {_("Learner"): names, **dict(zip(headings, np.array(lines).T, strict=True))},
        caption=_("{scheme}; AUC ({averaging})", scheme=folds.label, averaging=averaging(task, positive)),
    )


def by_fold(entrants: list[Entrant]) -> Sheet:
    first = entrants[0].validation
    accuracy = {each.name: 1 - each.validation.fold_errors for each in entrants}
    members = Members(first.tested.rows, first.bounds[:-1], first.bounds[1:])
    return Sheet(
        {_("Fold"): np.arange(len(first)) + 1, _("Rows"): np.diff(first.bounds), **accuracy},
        caption=_("Accuracy"),
        rows=members,
    )


def findings(
    task: Task, folds: Folds, entrants: list[Entrant], baseline_error: float, positive: int
) -> list[Fact]:
    best, rows = best_of(entrants), rows_judged(folds)
    scheme = _("held out") if folds.held_out else folds.label
    if len(best.validation) < len(folds):
        scheme = _("{done} of {count} tests so far", done=len(best.validation), count=len(folds))
    summary = _(
        "{name} leads with {accuracy:.1%} ({scheme}); the majority class gets {baseline:.1%}.",
        name=best.name,
        accuracy=best.accuracy,
        scheme=scheme,
        baseline=1 - baseline_error,
    )
    if sum(each.accuracy > best.accuracy - 1e-12 for each in entrants) > 1:
        summary = _(
            "{name} ties for the lead at {accuracy:.1%} ({scheme}); the majority class gets {baseline:.1%}.",
            name=best.name, accuracy=best.accuracy, scheme=scheme, baseline=1 - baseline_error,
        )  # fmt: skip
    if best.validation.error > baseline_error - 1e-12:
        summary = _(
            "No learner beats the majority class, which gets {baseline:.1%} right.",
            baseline=1 - baseline_error,
        )
    return [
        Fact("summary", _("Summary"), summary),
        Fact(
            "learners",
            _("Learners"),
            [each.name for each in entrants],
            listing((each.name for each in entrants), most=8),
        ),
        Fact("accuracy", _("{rows} accuracy", rows=rows), [each.accuracy for each in entrants]),
        Fact(
            "auc",
            _("{rows} AUC ({averaging})", rows=rows, averaging=averaging(task, positive)),
            [each.ranking.auc for each in entrants],
        ),
        Fact("baseline_error", _("Error of the majority class"), baseline_error),
    ]


def training_errors(task: Task, learners: tuple[Classifier, ...]) -> list[float]:
    return [training_error(task, learner.fit(task)) for learner in learners]


def errors(folds: Folds, entrants: list[Entrant], training_errors: list[float]) -> list[Fact]:
    """The first learner's are `training_error` and `validation_error`; the second's end in _2, and so on."""
    facts = []
    for index, (each, training) in enumerate(zip(entrants, training_errors, strict=True)):
        suffix = f"_{index + 1}" if index else ""
        for fact in error_facts(training, each.validation)[:3]:
            name = fact.name.replace("_error", f"_error{suffix}")
            facts.append(Fact(name, _("{name}: {fact}", name=each.name, fact=fact.label), fact.value))
    return facts


def working(entrants: list[Entrant]) -> list[Worked]:
    best = best_of(entrants)
    results = best.validation
    wrong = [f"{count:.0f}" for count in results.fold_errors * np.diff(results.bounds)]
    total = "+".join(wrong if len(wrong) <= 5 else [*wrong[:3], r"\cdots", wrong[-1]])
    mean = rf"\frac{{{total}}}{{{len(results.tested)}}}={tex(results.error, 3)}"
    worked = [
        Worked(_("{name}: wrong rows, fold by fold", name=best.name), r"E=\frac{m_1+\cdots+m_K}{n}", mean),
        Worked(
            _("The standard deviation of the folds' error rates"),
            r"s=\sqrt{\frac{\sum (e_k-\bar e)^2}{K-1}}",
            f"s={tex(results.error_sd, 3)}",
        ),
    ]
    return worked if len(results) > 1 else worked[:1]


def timeline(folds: Folds, step: int | None) -> Timeline | None:
    if len(folds) == 1:
        return None
    if step is None or step >= len(folds):
        return Timeline(len(folds) + 1, _("The scores pool all {count} tests.", count=len(folds)))
    train, test = map(len, folds.split(step))
    return Timeline(
        len(folds) + 1,
        _(
            "Fold {number}: learn from {train:,} rows, test on {test:,}.",
            number=step + 1,
            train=train,
            test=test,
        ),
    )


LESSON = Lesson(
    "cross-validation",
    stages=[learners, *CLASS_TASK, folds, baseline_error, validations, entrants, training_errors],
    plots={_("ROC"): roc, _("Accuracy"): accuracies, _("Fold diagram"): diagram, _("Confusion"): confusions},
    facts=[findings, errors],
    working=working,
    sheets={_("Comparison"): leaderboard, _("By fold"): by_fold},
    rows=predictions,
    timeline=timeline,
    predictor=predictor,
    example=Source("heart"),
    matters=BINARY_ONLY,
    main=("folds", "validation", "learners"),
    plots_shown=4,
    presets=[
        Preset(
            "flattery",
            _("Training scores flatter"),
            _("The labels are random, yet one neighbour scores 100%. Cross-validate to see the truth."),
            {"validation": "training", "learners": ["logistic", {"id": "knn", "k": 1}, "tree"]},
            Source("pure-noise"),
            plots=(_("Accuracy"), _("ROC")),
        ),
        Preset(
            "luck",
            _("One holdout is luck"),
            _("Each dot is another random 20% holdout. The same learner moves by over ten points."),
            {"validation": "holdout", "test_share": 0.2, "repeats": 10},
            plots=(_("Accuracy"), _("Fold diagram")),
        ),
        Preset(
            "choose-k",
            _("Choose k by validation"),
            _("On the same folds, a middling k beats both one neighbour and very many."),
            {"learners": [{"id": "knn", "k": k} for k in (1, 15, 180)]},
            Source("moons", {"noise": 0.35, "seed": 1}),
            plots=(_("Accuracy"), _("ROC")),
        ),
    ],
)
