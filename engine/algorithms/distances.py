"""The course's six distances, each as a Minkowski norm between suitably placed points."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Bools, Floats

ORDERS = {"euclidean": 2.0, "manhattan": 1.0, "chebyshev": np.inf, "cosine": 2.0, "pearson": 2.0}


@dataclass(frozen=True)
class Distance:
    """The distance of a from b is `from_norm(norm(embed(a) - embed(b), order))`.

    So whatever searches or clusters under a Minkowski norm does so under cosine and Pearson too.
    """

    name: str = "euclidean"  # or manhattan, chebyshev, minkowski, cosine, pearson
    p: float = 2.0  # for minkowski, at least 1

    @property
    def order(self) -> float:
        return ORDERS.get(self.name, float(self.p))

    @property
    def is_angular(self) -> bool:
        return self.name in ("cosine", "pearson")

    @property
    def is_euclidean(self) -> bool:
        return self.order == 2 and not self.is_angular

    def undefined(self, x: Floats) -> Bools:
        """The rows that have no direction: all zero for cosine, all equal for Pearson."""
        if self.name == "pearson":
            return x.min(axis=1) == x.max(axis=1)
        return np.count_nonzero(x, axis=1) == 0 if self.is_angular else np.zeros(len(x), bool)

    def embed(self, x: Floats) -> Floats:
        """For an angular distance, points on the sphere where the squared chord is 1 - cosine.

        Rows with no direction go to a pole of their own: 1 from every other row, 0 from each other.
        """
        if not self.is_angular:
            return x
        flat = self.undefined(x)
        centred = x - x.mean(axis=1, keepdims=True) if self.name == "pearson" else x
        placed = np.column_stack([np.where(flat[:, None], 0.0, centred), flat])
        placed /= np.abs(placed).max(axis=1, keepdims=True)  # so that tiny values survive squaring
        return placed / (np.sqrt(2) * np.linalg.norm(placed, axis=1, keepdims=True))

    def from_norm(self, norm: Floats) -> Floats:
        return norm**2 if self.is_angular else norm

    def paired(self, a: Floats, b: Floats) -> Floats:
        """(n,): from each row of a (n, d) to the same row of b, or to its only row."""
        return self.from_norm(np.linalg.norm(self.embed(a) - self.embed(b), self.order, axis=1))

    def between(self, a: Floats, b: Floats) -> Floats:
        """(n, m): from each row of a (n, d) to each row of b (m, d)."""
        from scipy.spatial.distance import cdist

        return self.from_norm(cdist(self.embed(a), self.embed(b), "minkowski", p=self.order))


EUCLIDEAN = Distance()
