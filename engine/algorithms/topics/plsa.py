"""Probabilistic latent semantic analysis by EM (Hofmann, 1999)."""

from collections.abc import Iterator

from scipy.sparse import csr_array

from engine.algorithms.topics.expectation import expected_counts
from engine.algorithms.topics.factors import Factors

FLOOR = 1e-100  # vanishing probabilities would otherwise sink to subnormal numbers, which are very slow


def plsa_steps(counts: csr_array, start: Factors) -> Iterator[Factors]:
    """The start, then each iteration: P(topic | document), P(word | topic) and their log-likelihood."""
    tallies = start
    while True:
        theta, phi = tallies.shares + FLOOR, tallies.distributions + FLOOR
        tallies = expected_counts(counts, theta, phi)
        yield Factors(theta, phi, tallies.objective)
