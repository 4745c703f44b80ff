"""Scores on rows that the model did not learn from, for classifiers and regressors alike."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any

import numpy as np

from engine.algorithms.evaluation.folds import deal_folds, hold_out
from engine.arrays import Bools, Floats, Ints
from engine.errors import Fix, InputError
from engine.learners import Learner, Model, Task
from engine.learners.interface import answers_of
from engine.runtime.parameters import Choice, Flag, Integer, Number, RandomSeed
from engine.runtime.reporting import checkpoint, inform, warn
from engine.stages.copies import originals
from engine.text import _, listing
from engine.views import Fact

MOST_FITS = 2000


def is_shuffled(validation: str) -> bool:
    return validation in ("cross", "holdout")


Scheme = Annotated[
    str,
    Choice(
        _("Validation"),
        _("Which rows the scores come from. Filling, encoding and scaling are learned without them."),
        options={
            "cross": _("Cross-validation"),
            "holdout": _("Holdout"),
            "leave-one-out": _("Leave one out"),
            "training": _("Training rows"),
        },
    ),
]
FoldCount = Annotated[
    int,
    Integer(
        _("Folds"),
        _("Each fold is tested once, by a model fitted on all the others."),
        low=2,
        high=10,
        maximum=MOST_FITS,
        when=lambda validation: validation == "cross",
    ),
]
TestShare = Annotated[
    float,
    Number(
        _("Share held out"),
        _("The share of the rows that is kept for testing."),
        low=0.1,
        high=0.9,
        minimum=0.001,
        maximum=0.999,
        when=lambda validation: validation == "holdout",
    ),
]
Stratified = Annotated[
    bool,
    Flag(
        _("Stratified"),
        _("Give every fold the same mix of classes."),
        when=is_shuffled,
        matters=lambda task: bool(task.classes),
        advanced=True,
    ),
]
Repeats = Annotated[
    int,
    Integer(
        _("Repeats"),
        _("Shuffle and divide the rows again this many times, and pool the scores."),
        low=1,
        high=5,
        maximum=100,
        when=is_shuffled,
        advanced=True,
    ),
]
Seed = Annotated[
    int, RandomSeed(_("Seed"), _("The same seed gives the same random draws."), when=is_shuffled)
]


@dataclass(frozen=True)
class Folds:
    """Iterating gives (train, test) positions in the task, for each fold of each repeat."""

    scheme: str
    label: str  # "5-fold cross-validation"
    fold: Ints  # (repeats, n): the fold that tests each row, or -1
    count: int  # in one repeat

    def __len__(self) -> int:
        return len(self.fold) * self.count

    def __iter__(self) -> Iterator[tuple[Ints, Ints]]:
        return (self.split(index) for index in range(len(self)))

    def split(self, index: int) -> tuple[Ints, Ints]:
        tested = self.fold[index // self.count] == index % self.count
        return np.flatnonzero(~tested if self.held_out else tested), np.flatnonzero(tested)

    @property
    def held_out(self) -> bool:
        return self.scheme != "training"

    @property
    def error_label(self) -> str:
        return _("Held-out error") if self.held_out else _("Error on the training rows")


def folds(
    task: Task,
    *,
    validation: Scheme = "cross",
    folds: FoldCount = 5,
    test_share: TestShare = 0.3,
    stratified: Stratified = True,
    repeats: Repeats = 1,
    seed: Seed = 0,
) -> Folds:
    if validation == "training":
        warn(_("These scores come from the training rows, so they flatter the model."))
        return Folds(validation, _("training rows"), np.zeros((1, len(task)), np.int32), 1)
    firsts, original_of = originals(task)
    n = len(firsts)
    if n < len(task):
        inform(_("{count:,} rows repeat another's measurements, and share its fold", count=len(task) - n))
    if n < 2:
        raise InputError(_("Validation needs at least two rows."))
    count = {"cross": min(folds, n), "holdout": 1, "leave-one-out": n}[validation]
    repeats = 1 if validation == "leave-one-out" else repeats
    if count * repeats > MOST_FITS:
        raise InputError(
            _("This needs {fits:,} fits, over the limit of {most:,}.", fits=count * repeats, most=MOST_FITS),
            Fix(_("Use 10 folds"), {"validation": "cross", "folds": 10, "repeats": 1}),
        )
    rng = np.random.default_rng(seed)
    strata = task.y[firsts] if task.classes and stratified else np.zeros(n, np.int32)
    fold: list[Ints]
    if validation == "leave-one-out":
        label, fold = _("leave-one-out"), [np.arange(n)]
    elif validation == "holdout":
        label = _("{share:.0%} holdout", share=test_share)
        fold = [hold_out(strata, test_share, rng) for _repeat in range(repeats)]
    else:
        label = _("{count}-fold cross-validation", count=count)
        fold = [deal_folds(strata, count, rng) for _repeat in range(repeats)]
    if repeats > 1:
        label = _("{repeats} × {scheme}", repeats=repeats, scheme=label)
    inform(label)
    dealt = np.array(fold)[:, original_of]
    if validation == "cross" and task.classes:
        _point_out_rare_classes(task, task.counts < count)
    elif validation == "holdout" and task.classes:
        _point_out_rare_classes(task, np.bincount(task.y[dealt[0] == 0], minlength=len(task.classes)) == 0)
    return Folds(validation, label, dealt, count)


def _point_out_rare_classes(task: Task, is_rare: Bools) -> None:
    sizes = [
        _("“{name}” has {count}", name=task.class_label(code), count=int(task.counts[code]))
        for code in np.flatnonzero(is_rare).tolist()
    ]
    if sizes:
        warn(_("A rare class has too few rows to be in every test: {sizes}.", sizes=listing(sizes, most=4)))


def spread(values: Sequence[float] | Floats) -> float:
    """The standard deviation over the folds where a score is defined; NaN with fewer than two."""
    defined = np.asarray(values)[~np.isnan(values)]
    return float(defined.std(ddof=1)) if len(defined) > 1 else np.nan


@dataclass(frozen=True)
class Validation:
    """Each fold's predictions for its test rows, end to end. Error is the share wrong, or the mean square."""

    folds: Folds
    tested: Task  # the test rows, fold after fold
    outputs: Floats  # as from `Model.predict`
    bounds: Ints  # fold i is bounds[i]:bounds[i + 1]

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def part(self, start: int, stop: int) -> "Validation":
        """Of these folds only."""
        bounds = self.bounds[start : stop + 1]
        kept = np.arange(bounds[0], bounds[-1])
        return Validation(self.folds, self.tested.take(kept), self.outputs[kept], bounds - bounds[0])

    @property
    def once(self) -> "Validation":
        """The first repeat, in which no row is tested twice."""
        return self if len(self) <= self.folds.count else self.part(0, self.folds.count)

    @cached_property
    def answers(self) -> np.ndarray:
        return answers_of(self.outputs)

    @cached_property
    def fold_errors(self) -> Floats:
        return np.add.reduceat(self.tested.losses(self.answers), self.bounds[:-1]) / np.diff(self.bounds)

    @property
    def error(self) -> float:
        return float(np.average(self.fold_errors, weights=np.diff(self.bounds)))

    @property
    def error_sd(self) -> float:
        return spread(self.fold_errors)


def model(task: Task, learner: Learner) -> Model:
    """Fitted on all the usable rows."""
    learner.announce(task)
    return learner.fit(task)


def training_error(task: Task, model: Model) -> float:
    return float(task.losses(answers_of(model.predict(task.features, task.rows))).mean())


def validate(task: Task, learner: Learner, folds: Folds) -> Iterator[tuple[Ints, Floats]]:
    """Each fold's test positions, and the outputs for them of a model that never saw them."""
    for train, test in folds:
        yield test, learner.fit(task.take(train)).predict(task.features, task.rows[test])


def gathered(task: Task, folds: Folds, results: Sequence[tuple[Ints, Floats]]) -> Validation:
    tests, outputs = zip(*results, strict=True)
    bounds = np.cumsum([0, *map(len, tests)])
    return Validation(folds, task.take(np.concatenate(tests)), np.concatenate(outputs), bounds)


def validation(task: Task, learner: Learner, folds: Folds) -> Validation:
    results = []
    for result in validate(task, learner, folds):
        results.append(result)
        checkpoint(len(results) / len(folds))
    return gathered(task, folds, results)


def error_facts(training_error: float, validation: Validation) -> list[Fact]:
    folds = validation.folds
    return [
        Fact("training_error", _("Training error"), training_error),
        Fact("validation_error", folds.error_label, validation.error),
        Fact("validation_error_sd", _("Its sd over folds"), validation.error_sd),
        Fact("validation", _("Validation"), folds.label),
    ]


@dataclass(frozen=True)
class ErrorCurve:
    """Errors against one parameter of a learner."""

    parameter: str
    values: np.ndarray
    folds: Folds
    training: Floats
    validation: Floats
    validation_sd: Floats  # over the folds; NaN with a single one

    @property
    def best(self) -> Any:
        return self.values[self.validation.argmin()].item()


def error_curve(
    task: Task,
    learner: Learner,
    folds: Folds,
    parameter: str,
    values: Sequence[Any],
    training: Floats | None = None,
) -> ErrorCurve:
    """A caller that has the `training` errors already saves the fit on all rows."""
    if training is None:
        training = learner.path_errors(parameter, values, task, task)
    errors: list[Floats] = []
    sizes = []
    for train, test in folds:
        checkpoint((len(errors) + 1) / (len(folds) + 1))
        errors.append(learner.path_errors(parameter, values, task.take(train), task.take(test)))
        sizes.append(len(test))
    sd = np.std(errors, axis=0, ddof=1) if len(errors) > 1 else np.full(len(values), np.nan)
    return ErrorCurve(parameter, np.array(values), folds, training, np.average(errors, 0, sizes), sd)


VALIDATION = (model, training_error, folds, validation)
