"""Many tests at once: corrections, and what they do to the chance of a false discovery."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.special import erfc

from engine.arrays import Floats, Ints

PROCEDURES = ("none", "bonferroni", "holm", "bh")
DRAWS_AT_ONCE = 250_000


def multipliers(procedure: str, m: int) -> Floats:
    """The i-th smallest p-value is compared with alpha over the i-th of these."""
    rank = np.arange(1.0, m + 1)
    return {"none": np.ones(m), "bonferroni": np.full(m, float(m)), "holm": m + 1 - rank, "bh": m / rank}[
        procedure
    ]


def adjusted(ordered: Floats, procedure: str) -> Floats:
    """For p-values sorted along the last axis, the lowest level at which each is rejected."""
    scaled = np.minimum(ordered * multipliers(procedure, ordered.shape[-1]), 1)
    if procedure == "bh":  # step up: a later success carries all before it
        return np.minimum.accumulate(scaled[..., ::-1], axis=-1)[..., ::-1]
    return np.maximum.accumulate(scaled, axis=-1) if procedure == "holm" else scaled


def family_error(procedure: str, m: Any, alpha: float) -> Any:
    """The chance of any rejection among m independent tests whose null hypotheses are all true."""
    if procedure == "bh":
        return alpha + 0 * m  # Simes's identity
    return -np.expm1(m * np.log1p(-alpha / (1 if procedure == "none" else m)))


def smallest_null_p(sizes: Ints, repeats: int, seed: int) -> Floats:
    """[repeat, size]: the smallest p-value among the first so many tests of true null hypotheses."""
    random = np.random.default_rng(seed)
    smallest = [random.random((count, repeats)).min(axis=0) for count in np.diff(sizes, prepend=0)]
    return np.minimum.accumulate(smallest).T


def studies(m: int, real: int, shift: float, repeats: int, seed: int) -> Iterator[Floats]:
    """Blocks of two-sided z tests' p-values [repeat, test]. The first `real` tests have an effect."""
    random, block = np.random.default_rng(seed), DRAWS_AT_ONCE // m + 1
    for start in range(0, repeats, block):
        z = random.standard_normal((min(block, repeats - start), m))
        z[:, :real] += shift
        yield erfc(np.abs(z) / np.sqrt(2))


def discoveries(p: Floats, real: int, alpha: float) -> Ints:
    """[procedure, true or false, repeat]: how many hypotheses were rejected."""
    ordered, found = np.sort(p, axis=1), []
    for procedure in PROCEDURES:
        count = np.count_nonzero(adjusted(ordered, procedure) <= alpha, axis=1)
        largest = np.where(count > 0, ordered[np.arange(len(p)), count - 1], -1)
        true = np.count_nonzero(p[:, :real] <= largest[:, None], axis=1)
        found.append([true, count - true])
    return np.array(found)
