"""The singular value decomposition A = U S V', whole for a dense matrix and truncated for a sparse one."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from engine.arrays import Floats

if TYPE_CHECKING:
    from scipy.sparse import csr_array

NEGLIGIBLE = 1e-10
MOST_DENSE_CELLS = 40_000


@dataclass(frozen=True)
class Singular:
    left: Floats  # U, (n, count)
    values: Floats  # (count,), largest first
    right: Floats  # V, (d, count); each column's largest entry is positive

    @classmethod
    def signed(cls, left: Floats, values: Floats, right: Floats) -> "Singular":
        """A pair of vectors can change sign together, so fix the sign to make pictures repeatable."""
        signs = np.sign(right[np.abs(right).argmax(axis=0), np.arange(len(values))])
        return cls(left * signs, values, right * signs)

    @property
    def rank(self) -> int:
        return int(np.count_nonzero(self.values > NEGLIGIBLE * self.values[0]))

    @property
    def scores(self) -> Floats:
        """U S: each row's coordinates along the right vectors."""
        return self.left * self.values

    def first(self, k: int) -> "Singular":
        return Singular(self.left[:, :k], self.values[:k], self.right[:, :k])


def dense_svd(matrix: Floats) -> Singular:
    left, values, right = np.linalg.svd(matrix, full_matrices=False)
    return Singular.signed(left, values, right.T)


def sparse_svd(matrix: "csr_array", count: int, pulse: Callable[[], None] = lambda: None) -> Singular:
    """The `count` largest, or all there are. `pulse` is called often, and may raise to stop the work."""
    from scipy.sparse.linalg import LinearOperator, svds

    n, d = matrix.shape
    if count >= min(n, d) or n * d <= MOST_DENSE_CELLS:
        return dense_svd(matrix.toarray()).first(count)

    def times(vectors: Floats) -> Floats:
        pulse()
        return matrix @ vectors

    back = matrix.T.__matmul__
    operator = LinearOperator((n, d), matvec=times, rmatvec=back, matmat=times, rmatmat=back, dtype=float)
    left, values, right = svds(operator, count, tol=1e-5, rng=0)
    return Singular.signed(left[:, ::-1], values[::-1], right[::-1].T)


def left_over(squares: Floats, total: float) -> Floats:
    """The sum of squares that rank 0, 1, 2 ... leaves out, summed from the small end to keep digits."""
    beyond = total - squares.sum()
    return np.append(np.cumsum(squares[::-1])[::-1], 0.0) + (beyond if beyond > NEGLIGIBLE * total else 0.0)
