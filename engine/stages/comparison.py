"""Several classifiers, validated on the same folds."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated
from weakref import WeakValueDictionary

import numpy as np

from engine.arrays import Floats, Ints
from engine.data.table import Column, Table
from engine.errors import InputError
from engine.learners import Classifier, Task, classifiers
from engine.runtime.parameters import Nested
from engine.runtime.reporting import checkpoint, inform, notices_so_far
from engine.stages import classifier
from engine.stages.classifier import Ranking, ranking
from engine.stages.prepare import number_column
from engine.stages.validation import Folds, Validation, gathered, model, validate
from engine.text import _, listing

MOST_LEARNERS = 8
# A tree kept shallow enough to read would be handicapped among many classes.
PRUNED_TREE = {"id": "tree", "max_depth": None, "pruning": 2.0}

Learners = Annotated[
    tuple[Classifier, ...],
    Nested(
        _("Learners"),
        _("The classifiers to compare. All are tested on the same folds."),
        classes=classifiers,
        many=True,
    ),
]

# Changing one learner refits only that one. An entry lasts while the cache holds it, and with it its folds.
_earlier: WeakValueDictionary[tuple[int, Classifier], Validation] = WeakValueDictionary()


def learners(*, learners: Learners = ("logistic", "knn", PRUNED_TREE)) -> tuple[Classifier, ...]:  # type: ignore[assignment]
    if len(learners) > MOST_LEARNERS:
        raise InputError(_("Compare at most {most} learners at once.", most=MOST_LEARNERS))
    return learners


@contextmanager
def _named_in_refusals(learner: Classifier) -> Iterator[None]:
    try:
        yield
    except InputError as refusal:
        raise InputError(_("{name}: {fact}", name=learner.title, fact=refusal.message), refusal.fix) from None


def validations(task: Task, learners: tuple[Classifier, ...], folds: Folds) -> list[Validation]:
    """Fold by fold, so that work in progress compares the learners on the same rows."""
    known = {each: found for each in learners if (found := _earlier.get((id(folds), each)))}
    done: dict[Classifier, list[tuple[Ints, Floats]]] = {each: [] for each in learners if each not in known}

    def results_of(learner: Classifier) -> Iterator[None]:
        with _named_in_refusals(learner):
            for result in validate(task, learner, folds):
                done[learner].append(result)
                yield

    def so_far(count: int) -> list[Validation]:
        return [
            known[each].part(0, count) if each in known else gathered(task, folds, done[each])
            for each in learners
        ]

    for learner in learners:
        with _named_in_refusals(learner):
            learner.announce(task)
    heard = notices_so_far()
    for count, _fold in enumerate(zip(*map(results_of, done), strict=True), 1):
        checkpoint(count / len(folds), partial(so_far, count))
    known |= {each: gathered(task, folds, results) for each, results in done.items()}
    if notices_so_far() == heard:  # a fit that warned must be run again to be heard again
        _earlier.update({(id(folds), each): found for each, found in known.items()})
    return [known[each] for each in learners]


@dataclass(frozen=True)
class Entrant:
    name: str
    learner: Classifier
    validation: Validation
    ranking: Ranking

    @property
    def accuracy(self) -> float:
        return 1 - self.validation.error


def _name(index: int, learners: tuple[Classifier, ...]) -> str:
    """The title, and among several of one kind the settings that tell them apart."""
    learner = learners[index]
    if learners.count(learner) > 1:
        return _("{title} #{number}", title=learner.title, number=index + 1)
    kin = [each for each in learners if each.id == learner.id]
    varied = [name for name in vars(learner) if len({repr(getattr(each, name)) for each in kin}) > 1]
    settings = [f"{name} = {getattr(learner, name)}" for name in varied]
    return listing(settings if len(kin) == len(learners) > 1 else [learner.title, *settings])


def entrants(
    learners: tuple[Classifier, ...], validations: list[Validation], positive: int, step: int | None
) -> list[Entrant]:
    """Each learner with its results on the folds played so far."""
    found = []
    for index, (learner, whole) in enumerate(zip(learners, validations, strict=True)):
        name = _name(index, learners)
        played = whole if step is None else whole.part(0, step + 1)
        found.append(Entrant(name, learner, played, ranking(played, positive)))
    return found


def best_of(entrants: list[Entrant]) -> Entrant:
    return max(entrants, key=lambda entrant: entrant.accuracy)


def predictions(table: Table, entrants: list[Entrant]) -> list[Column]:
    """Each learner's held-out answer, and the fold that tested the row."""
    tested = entrants[0].validation.once
    fold = np.repeat(np.arange(len(tested)) + 1.0, np.diff(tested.bounds))
    answers = [
        replace(
            classifier.predictions(table, each.learner, each.validation)[0], name=f"predicted ({each.name})"
        )
        for each in entrants
    ]
    return [*answers, number_column("fold", fold, tested.tested.rows, len(table))]


def predictor(task: Task, entrants: list[Entrant]) -> Callable[[Table], list[Column]]:
    """By the most accurate learner, fitted on all the rows."""
    best = best_of(entrants)
    inform(_("predicted by: {name}", name=best.name))
    return classifier.predictor(task, best.learner, model(task, best.learner))
