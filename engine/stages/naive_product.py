"""Naive Bayes taken apart: the factors that it multiplies for one row."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints
from engine.learners import Task
from engine.learners.naive_bayes import NaiveBayesModel, Words
from engine.stages.task import chosen_position
from engine.text import _
from engine.views import figure

JUDGED_ROWS = 2000


@dataclass(frozen=True)
class Evidence:
    row: int  # in the table
    names: list[str]  # the prior, then each value or word that the row has
    logs: Floats  # (factors, classes)
    posterior: Floats

    @property
    def rivals(self) -> tuple[int, int]:
        """The winning class and the runner-up."""
        first, second = np.lexsort((-self.logs.sum(axis=0), -self.posterior))[:2].tolist()
        return first, second


def most_telling(task: Task, model: NaiveBayesModel) -> int:
    """The feature that, taken alone, gives the rows' own classes the highest mean posterior."""
    judged = task.take(np.arange(0, len(task), 1 + len(task) // JUDGED_ROWS))

    def merit(index: int) -> float:
        alone = NaiveBayesModel(model.priors, (model.likelihoods[index],))
        return alone.predict([task.features[index]], judged.rows)[np.arange(len(judged)), judged.y].mean()

    return max(range(len(task.features)), key=merit)


def evidence(task: Task, model: NaiveBayesModel, selection: Ints) -> Evidence:
    row = int(task.rows[chosen_position(task, selection)])
    rows = np.array([row])
    names: list[str] = [_("Prior")]
    logs = [np.log(model.priors)]
    for column, likelihood in zip(task.features, model.likelihoods, strict=True):
        if isinstance(likelihood, Words):
            counted = likelihood.counted(column, rows)
            for index, count in zip(counted.indices, counted.data, strict=True):
                names.append(likelihood.vocabulary.words[index] + (f" × {count:g}" if count > 1 else ""))
                with np.errstate(divide="ignore"):
                    logs.append(count * np.log(likelihood.chances[:, index]))
        elif column.text(row):
            names.append(
                f"{column.name} = {figure(column.values[row]) if column.is_numeric else column.text(row)}"
            )
            logs.append(likelihood.log_likelihood(column, rows)[:, 0])
    return Evidence(row, names, np.array(logs), model.predict(task.features, rows)[0])
