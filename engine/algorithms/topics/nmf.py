"""Non-negative matrix factorisation by alternating least squares, a column at a time (HALS)."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from engine.algorithms.text.weights import reciprocal
from engine.algorithms.topics.factors import Factors
from engine.arrays import Floats


def _improve(rows: Floats, cross: Floats, gram: Floats) -> None:
    """Give each topic in turn its best non-negative values, with all else fixed. `rows` is (k, m)."""
    for topic in np.flatnonzero(np.diag(gram) > 0):
        step = (cross[:, topic] - gram[topic] @ rows) / gram[topic, topic]
        np.maximum(rows[topic] + step, 0, out=rows[topic])


def nmf_steps(matrix: csr_array, start: Factors) -> Iterator[Factors]:
    """The start, then each iteration, of minimising the squared error of matrix ≈ by_document @ by_word'."""
    documents, words = start.by_document.T.copy(), start.by_word.T.copy()
    total, transposed = float(matrix.data @ matrix.data), matrix.T
    cross, gram = matrix @ words.T, words @ words.T
    documents *= np.sum(cross * documents.T) / np.sum(gram * (documents @ documents.T))  # its best scale
    while True:
        error = total - 2 * np.einsum("dk,kd->", cross, documents) + np.vdot(gram, documents @ documents.T)
        mass = words.sum(axis=1)  # moved from the words to the documents, which leaves the product alone
        yield Factors(documents.T * mass, words.T * reciprocal(mass), max(float(error), 0.0))
        _improve(documents, cross, gram)
        _improve(words, transposed @ documents.T, documents @ documents.T)
        cross, gram = matrix @ words.T, words @ words.T
