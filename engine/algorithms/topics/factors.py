"""What every topic model fits, and where it starts."""

from dataclasses import dataclass

import numpy as np

from engine.algorithms.decomposition.svd import Singular
from engine.algorithms.text.weights import reciprocal
from engine.arrays import Floats


@dataclass(frozen=True)
class Factors:
    """Two non-negative matrices, and the model's objective for them."""

    by_document: Floats  # (documents, k)
    by_word: Floats  # (words, k)
    objective: float = np.nan

    @property
    def shares(self) -> Floats:
        """Each document as a mixture of topics: rows sum to 1."""
        return self.by_document * reciprocal(self.by_document.sum(axis=1))[:, None]

    @property
    def distributions(self) -> Floats:
        """Each topic as a distribution over words: columns sum to 1."""
        return self.by_word * reciprocal(self.by_word.sum(axis=0))


def random_start(documents: int, words: int, k: int, seed: int) -> Factors:
    rng = np.random.default_rng(seed)
    return Factors(rng.uniform(0.1, 1, (documents, k)), rng.uniform(0.1, 1, (words, k)))


def singular_start(singular: Singular) -> Factors:
    """The heavier sign of each pair of singular vectors (NNDSVD; Boutsidis and Gallopoulos, 2008)."""

    def part(vectors: Floats, signs: Floats | float) -> Floats:
        return np.maximum(vectors * signs, 0)

    def weight(sign: float) -> Floats:
        left, right = part(singular.left, sign), part(singular.right, sign)
        return np.linalg.norm(left, axis=0) * np.linalg.norm(right, axis=0)

    scale = np.where(weight(1) >= weight(-1), 1, -1) * np.sqrt(singular.values)
    by_document, by_word = part(singular.left, scale), part(singular.right, scale)
    # EM can never move an entry away from zero, so none may start there.
    return Factors(by_document + by_document.mean(), by_word + by_word.mean())


def effective_count(distributions: Floats, axis: int) -> Floats:
    """exp(entropy): how many equally likely outcomes would be as spread out."""
    logs = np.log(distributions, out=np.zeros(distributions.shape), where=distributions > 0)
    return np.exp(-(distributions * logs).sum(axis=axis))
