"""Latent semantic analysis: documents and queries compared along the first singular vectors."""

import numpy as np

from engine.algorithms.decomposition.svd import Singular
from engine.algorithms.text.weights import reciprocal
from engine.arrays import Floats

# Documents and queries have length 1, so a projection shorter than this is rounding, not a direction.
SHORTEST = 1e-4


def directions(projections: Floats) -> Floats:
    """Vectors along the last axis at length 1; those that the concepts do not reach, at 0."""
    lengths = np.linalg.norm(projections, axis=-1, keepdims=True)
    return projections * reciprocal(lengths * (lengths > SHORTEST))


def concept_cosines(concepts: Singular, query: Floats) -> Floats:
    """The cosine of each document with a query (words,), after both are projected on the concepts."""
    return directions(concepts.scores) @ directions(query @ concepts.right)
