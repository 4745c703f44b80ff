"""Principal components."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats

BLOCK_CELLS = 16_384  # stays in the cache, and is too small for BLAS to wait on a second, busy core
MOST_BLOCK_ROWS = 4096


@dataclass(frozen=True)
class Components:
    mean: Floats  # (d,)
    axes: Floats  # (count, d), unit rows whose largest entry is positive
    variances: Floats  # (count,), over n - 1
    total_variance: float

    def project(self, x: Floats, k: int) -> Floats:
        """The scores (n, k) on the first k components."""
        return np.concatenate([block @ self.axes[:k].T for block in _centred(x, self.mean)])

    def squared_errors(self, x: Floats, scores: Floats) -> Floats:
        """Each row's squared distance from what its scores rebuild."""
        lengths = np.concatenate([np.einsum("nd,nd->n", block, block) for block in _centred(x, self.mean)])
        return np.maximum(lengths - np.einsum("nk,nk->n", scores, scores), 0)


def _centred(x: Floats, mean: Floats) -> Iterator[Floats]:
    """Centring a block at a time keeps the digits of data far from zero, with no copy of x."""
    d = len(mean)
    rows = min(max(BLOCK_CELLS // d, 4 * d), MOST_BLOCK_ROWS)  # a wide block must outweigh its d x d product
    return (x[start : start + rows] - mean for start in range(0, len(x), rows))


def principal_components(x: Floats, count: int | None = None) -> Components:
    """The first `count` components of x (n, d), from the smaller of its two cross-product matrices."""
    from scipy.linalg import eigh

    n, d = x.shape
    mean = np.einsum("nd->d", x) / n  # several times quicker than x.mean(axis=0) on a tall matrix
    if d <= n:
        product = sum((block.T @ block for block in _centred(x, mean)), np.zeros((d, d)))
    else:
        centred = x - mean
        product = centred @ centred.T
    size = len(product)
    count = min(count or size, size)
    squares, vectors = eigh(product, subset_by_index=(size - count, size - 1))
    squares, vectors = np.maximum(squares[::-1], 0), vectors[:, ::-1]
    axes = (vectors if d <= n else np.linalg.qr(centred.T @ vectors)[0]).T
    axes = axes * np.sign(axes[np.arange(count), np.abs(axes).argmax(axis=1)])[:, None]
    degrees = max(n - 1, 1)
    return Components(mean, axes, squares / degrees, float(np.trace(product)) / degrees)
