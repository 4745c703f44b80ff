"""How a query's nearest rows vote."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints


@dataclass(frozen=True)
class Ballots:
    """Row j is each query's j-th nearest neighbour, so one search serves every smaller k."""

    labels: Ints  # (depth, queries)
    weights: Floats | None  # the same; None counts each vote once
    classes: int

    @classmethod
    def cast(cls, labels: Ints, distances: Floats | None, classes: int) -> "Ballots":
        """From arrays (queries, depth), weighted by 1 / distance. Rows at distance 0 outvote all others."""
        weights = None
        if distances is not None:
            exact = distances == 0
            weights = np.ascontiguousarray(np.where(exact, 1.0, distances[:, :1] / (distances + exact)).T)
        return cls(np.ascontiguousarray(labels.T, np.uint8), weights, classes)

    def shares(self, k: int) -> Floats:
        """(queries, classes): each class's share of the first k votes."""
        votes = np.empty((self.classes, self.labels.shape[1]))
        for code in range(self.classes):
            own = self.labels[:k] == code
            if self.weights is None:
                votes[code] = own.view(np.uint8).sum(axis=0, dtype=np.uint16)
            else:
                votes[code] = np.einsum("kq,kq->q", self.weights[:k], own)
        return (votes / votes.sum(axis=0)).T

    def winners(self) -> Ints:
        """(depth, queries): the winner after each further vote, the first class among equals."""
        queries = self.labels.shape[1]
        votes, offsets = np.zeros(queries * self.classes), np.arange(queries) * self.classes
        most, leader, winners = np.zeros(queries), self.labels[0], np.empty_like(self.labels)
        for rank, label in enumerate(self.labels):
            cells = offsets + label
            votes[cells] = count = votes[cells] + (1.0 if self.weights is None else self.weights[rank])
            # Only the class just voted for can take the lead.
            leader = np.where((count > most) | ((count == most) & (label < leader)), label, leader)
            most, winners[rank] = np.maximum(most, count), leader
        return winners
