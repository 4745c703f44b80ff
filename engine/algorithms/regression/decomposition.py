"""Squared error as bias^2 + variance + noise, estimated from many refits."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Bools, Floats


@dataclass(frozen=True)
class Decomposition:
    """A value for each complexity. Where the truth is unknown, `bias_squared` holds the noise too."""

    bias_squared: Floats
    variance: Floats
    noise: float  # NaN where the truth is unknown
    error: Floats  # measured against the observed targets
    training_error: Floats
    mean: Floats  # (complexities, rows): the average fit
    row_variance: Floats  # (complexities, rows)

    @property
    def total(self) -> Floats:
        return self.bias_squared + self.variance + np.nan_to_num(self.noise)


class Tally:
    """Running sums of predictions for fixed rows. A refit counts only for rows that it did not learn from."""

    def __init__(self, complexities: int, y: Floats, truth: Floats | None) -> None:
        self.y, self.truth = y, truth
        self.refits, self.counts = 0, np.zeros(len(y))
        self.misses, self.squares = np.zeros((2, complexities, len(y)))
        self.training = np.zeros(complexities)

    def add(self, predictions: Floats, unseen: Bools, training_error: Floats) -> None:
        misses = predictions - self.y
        misses *= unseen
        self.misses += misses
        self.squares += misses * misses
        self.counts += unseen
        self.training += training_error
        self.refits += 1

    @property
    def judged(self) -> Bools:
        """The rows with enough predictions to have a variance."""
        return self.counts >= 2

    def decomposition(self) -> Decomposition:
        judged = self.judged
        counts = np.where(judged, self.counts, np.nan)
        miss, error = self.misses / counts, self.squares / counts
        variance = np.maximum(error - miss**2, 0.0) * counts / (counts - 1)
        noise = np.zeros(len(counts)) if self.truth is None else self.y - self.truth
        # The average of finitely many fits still varies a little, which would pass for bias.
        bias_squared = (miss + noise) ** 2 - variance / counts
        return Decomposition(
            np.maximum(bias_squared.mean(axis=1, where=judged), 0.0),
            variance.mean(axis=1, where=judged),
            np.nan if self.truth is None else float((noise**2).mean(where=judged)),
            error.mean(axis=1, where=judged),
            self.training / self.refits,
            self.y + miss,
            variance,
        )
