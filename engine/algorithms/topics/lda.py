"""Latent Dirichlet allocation by variational EM (Blei, Ng and Jordan, 2003)."""

from collections.abc import Iterator
from math import lgamma

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from engine.algorithms.topics.expectation import expected_counts
from engine.algorithms.topics.factors import Factors
from engine.arrays import Floats

SHIFT = 8  # Stirling's series is good to 12 digits from here on
HALF_LOG_2PI = 0.5 * np.log(2 * np.pi)


@njit(cache=True, nogil=True, fastmath={"reassoc", "contract"}, error_model="numpy")
def gamma_terms(values: Floats) -> tuple[Floats, float]:
    """The digamma of each positive value, and the sum of their ln Γ. Together they share most of the work."""
    digammas, total = np.empty(len(values)), 0.0
    for index, x in enumerate(values):
        product, slope = x, 1.0  # Γ(x + SHIFT) / Γ(x), and its derivative
        for step in range(1, SHIFT):
            product, slope = product * (x + step), slope * (x + step) + product
        z = x + SHIFT
        log, r = np.log(z), 1 / z
        s = r * r
        tail = s * (1 / 12 - s * (1 / 120 - s * (1 / 252 - s * (1 / 240 - s / 132))))
        digammas[index] = log - r / 2 - tail - slope / product
        tail = r * (1 / 12 - s * (1 / 360 - s * (1 / 1260 - s * (1 / 1680 - s / 1188))))
        total += (z - 0.5) * log - z + HALF_LOG_2PI + tail - np.log(product)
    return digammas, total


def _dirichlets(tallies: Floats, prior: float, axis: int) -> tuple[Floats, Floats, float]:
    """The posteriors Dirichlet(prior + tallies), their exp E[ln p], and their summed KL from the prior."""
    posterior = tallies + prior
    totals, size = posterior.sum(axis=axis), posterior.shape[axis]
    (of_parts, log_parts), (of_totals, log_totals) = gamma_terms(posterior.ravel()), gamma_terms(totals)
    mean_logs = of_parts.reshape(posterior.shape) - np.expand_dims(of_totals, axis)
    of_prior = totals.size * (lgamma(size * prior) - size * lgamma(prior))
    divergence = log_totals - log_parts - of_prior + np.einsum("ij,ij->", tallies, mean_logs)
    return posterior, np.exp(mean_logs), float(divergence)


def lda_steps(counts: csr_array, start: Factors, alpha: float, beta: float) -> Iterator[Factors]:
    """The start, then each iteration: the posteriors' parameters and the evidence lower bound.

    Each iteration goes on from the last one's document posteriors, so it needs only one pass over the
    words, and the bound can never fall.
    """
    tallies = expected_counts(counts, start.shares, start.distributions)
    while True:
        by_document, theta, document_cost = _dirichlets(tallies.by_document, alpha, axis=1)
        by_word, phi, word_cost = _dirichlets(tallies.by_word, beta, axis=0)
        tallies = expected_counts(counts, theta, phi)
        yield Factors(by_document, by_word, tallies.objective - document_cost - word_cost)
