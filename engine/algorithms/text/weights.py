"""The course's TF-IDF: A[j, i] = t[j, i] * g[j] * s[i]. Here documents are rows, so `matrix` is A'."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from engine.algorithms.text.counts import WordCounts
from engine.arrays import Floats


@dataclass(frozen=True)
class Weights:
    matrix: csr_array  # (documents, words), each row of length 1 or 0
    rarity: Floats  # g, per word
    scale: Floats  # s, per document


def reciprocal(values: Floats) -> Floats:
    """1 / values, and 0 for 0: a vector of no length stays as it is."""
    return np.divide(1.0, values, out=np.zeros(np.shape(values)), where=values > 0)


def rarity_of(counts: WordCounts) -> Floats:
    """g = ln(d / d_j): zero for a word that is in every document."""
    return np.log(counts.matrix.shape[0] / counts.document_counts)


def weigh(counts: csr_array, rarity: Floats) -> Weights:
    """Weight counts by each word's rarity, then scale each document to length 1."""
    matrix = counts.copy()
    matrix.data *= rarity[matrix.indices]
    scale = reciprocal(np.sqrt(matrix.power(2).sum(axis=1)))
    matrix.data *= np.repeat(scale, np.diff(matrix.indptr))
    return Weights(matrix, rarity, scale)
