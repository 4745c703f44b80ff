"""Latent Dirichlet allocation by variational EM (Blei, Ng and Jordan, 2003)."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array
from scipy.special import digamma, gammaln

from engine.algorithms.topics.expectation import expected_counts
from engine.algorithms.topics.factors import Factors
from engine.arrays import Floats


def _dirichlets(tallies: Floats, prior: float, axis: int) -> tuple[Floats, Floats, float]:
    """The posteriors Dirichlet(prior + tallies), their exp E[ln p], and their summed KL from the prior."""
    posterior = tallies + prior
    totals, size = posterior.sum(axis=axis, keepdims=True), posterior.shape[axis]
    mean_logs = digamma(posterior) - digamma(totals)
    divergence = (
        gammaln(totals).sum()
        - gammaln(posterior).sum()
        - totals.size * (gammaln(size * prior) - size * gammaln(prior))
        + np.vdot(tallies, mean_logs)
    )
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
