"""Naive Bayes: a likelihood for each feature in each class, multiplied as if they were independent."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Annotated

import numpy as np

from engine.algorithms.classification.logistic import probabilities
from engine.arrays import Floats, Ints
from engine.data.table import Column
from engine.learners.interface import Classifier, Model, Task
from engine.runtime.parameters import Number
from engine.runtime.reporting import checkpoint, inform, warn
from engine.text import _

if TYPE_CHECKING:
    from scipy.sparse import csr_array

    from engine.algorithms.text.counts import WordCounts

LEAST_VARIANCE = 1e-3  # as a share of the feature's own, so that a constant class is not infinitely sure

Smoothing = Annotated[
    float,
    Number(
        _("Smoothing α"),
        _("Added to every count of a category or a word, so that one never seen is not impossible."),
        low=0,
        high=5,
        maximum=1e6,
    ),
]


def _log(values: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.log(values)


def _smoothed(counts: np.ndarray, smoothing: float) -> Floats:
    """P(value | class), from counts (classes, values). A value seen in no class gets 1, and so no say."""
    seen = counts.any(axis=0)
    padded = (counts + np.where(counts.any(axis=1, keepdims=True), smoothing, 1.0)) * seen
    return np.where(seen, padded / (padded.sum(axis=1, keepdims=True) + (not seen.any())), 1.0)


@dataclass(frozen=True)
class Gaussian:
    """A normal curve in each class. Like the other likelihoods, it skips missing values."""

    means: Floats
    variances: Floats

    @classmethod
    def fit(cls, column: Column, task: Task, smoothing: float) -> "Gaussian":
        known = task.take(np.flatnonzero(~column.missing[task.rows])) if column.missing_count else task
        values, classes = column.values[known.rows], len(task.classes)
        if len(values) == 0 or values.min() == values.max():
            return cls(np.full(classes, values.max(initial=0.0)), np.ones(classes))
        sizes, mean, variance = np.maximum(known.counts, 1), values.mean(), values.var() or 1.0
        means = np.where(known.counts, np.bincount(known.y, values, classes) / sizes, mean)
        variances = np.bincount(known.y, (values - means[known.y]) ** 2, classes) / sizes
        return cls(means, np.where(known.counts, np.maximum(variances, LEAST_VARIANCE * variance), variance))

    def log_density(self, values: Floats) -> Floats:
        variances = self.variances[:, None]
        return (values - self.means[:, None]) ** 2 / (-2 * variances) - 0.5 * np.log(2 * np.pi * variances)

    def log_likelihood(self, column: Column, rows: Ints) -> Floats:
        """(classes, rows)."""
        logs = self.log_density(column.values[rows])
        return np.where(column.missing[rows], 0.0, logs) if column.missing_count else logs


@dataclass(frozen=True)
class Categorical:
    counts: Ints  # (classes, levels)
    chances: Floats

    @classmethod
    def fit(cls, column: Column, task: Task, smoothing: float) -> "Categorical":
        width = len(column.levels) + 1  # the first is for missing
        cells = np.bincount(
            task.y * width + column.values[task.rows] + 1, minlength=len(task.classes) * width
        )
        counts = cells.reshape(-1, width)[:, 1:]
        return cls(counts, _smoothed(counts, smoothing))

    def log_likelihood(self, column: Column, rows: Ints) -> Floats:
        return np.pad(_log(self.chances), ((0, 0), (0, 1)))[:, column.values[rows]]


@lru_cache(maxsize=2)  # splitting into words learns nothing, so the folds share it
def _word_counts(column: Column) -> "WordCounts":
    from engine.algorithms.text.counts import count_words, prune

    return prune(
        count_words([column.text(row) for row in range(len(column.values))], lambda done: checkpoint())
    )


@dataclass(frozen=True)
class Words:
    """Each word of a document is drawn from its class's word frequencies."""

    column: Column
    vocabulary: "WordCounts"
    counts: Floats  # (classes, words), in the training rows
    chances: Floats

    @classmethod
    def fit(cls, column: Column, task: Task, smoothing: float) -> "Words":
        vocabulary = _word_counts(column)
        counts = (vocabulary.matrix[task.rows].T @ np.eye(len(task.classes))[task.y]).T
        return cls(column, vocabulary, counts, _smoothed(counts, smoothing))

    def counted(self, column: Column, rows: Ints) -> "csr_array":
        if column is self.column:
            return self.vocabulary.matrix[rows]
        return self.vocabulary.count_known([column.text(row) for row in rows.tolist()])

    def log_likelihood(self, column: Column, rows: Ints) -> Floats:
        return (self.counted(column, rows) @ _log(self.chances).T).T


Likelihood = Gaussian | Categorical | Words


def _kind_for(column: Column) -> type[Likelihood]:
    return Words if column.type == "text" else Categorical if column.is_coded else Gaussian


@dataclass(frozen=True)
class NaiveBayesModel(Model):
    priors: Floats
    likelihoods: tuple[Likelihood, ...]

    def log_joint(self, features: Sequence[Column], rows: Ints) -> Floats:
        """(classes, rows): the log of the prior times every likelihood."""
        total = np.repeat(_log(self.priors)[:, None], len(rows), axis=1)
        for likelihood, column in zip(self.likelihoods, features, strict=True):
            total += likelihood.log_likelihood(column, rows)
        return total

    def predict(self, features: Sequence[Column], rows: Ints) -> Floats:
        total = self.log_joint(features, rows)
        if (ruled_out := np.isneginf(total).all(axis=0)).any():
            warn(_("Zero counts rule out every class for some rows, which get the prior. Add smoothing."))
            total[:, ruled_out] = _log(self.priors)[:, None]
        return probabilities(total).T


@dataclass(frozen=True, kw_only=True)
class NaiveBayes(Classifier):
    id = "naive-bayes"
    title = _("Naive Bayes")

    smoothing: Smoothing = 1.0

    def announce(self, task: Task) -> None:
        if any(column.missing[task.rows].any() for column in task.features if column.missing_count):
            inform(_("missing values left out of the product"))
        if any(column.type == "text" for column in task.features):
            inform(_("words counted, without stop words"))

    def fit(self, task: Task) -> NaiveBayesModel:
        likelihoods = tuple(_kind_for(column).fit(column, task, self.smoothing) for column in task.features)
        return NaiveBayesModel(task.counts / len(task), likelihoods)
