"""The E-step that pLSA and LDA share: each occurrence of a word is shared out among the topics."""

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from engine.algorithms.threads import over_blocks
from engine.algorithms.topics.factors import Factors
from engine.arrays import Floats, Ints

ENTRIES_WORTH_THREADS = 100_000
BLOCKS = 2  # each needs its own (words, k) tally


@njit(cache=True, nogil=True, fastmath={"reassoc", "contract"}, error_model="numpy")
def _share_out(
    ends: Ints, words: Ints, counts: Floats, theta: Floats, phi: Floats, by_document: Floats, by_word: Floats
) -> float:
    k = theta.shape[1]
    log_likelihood = 0.0
    for document in range(len(theta)):
        for entry in range(ends[document], ends[document + 1]):
            word = np.uintp(words[entry])  # unsigned, so that no negative index is looked for
            chance = 0.0
            for topic in range(k):
                chance += theta[document, topic] * phi[word, topic]
            log_likelihood += counts[entry] * np.log(chance)
            scale = counts[entry] / chance
            for topic in range(k):
                share = scale * theta[document, topic] * phi[word, topic]
                by_document[document, topic] += share
                by_word[word, topic] += share
    return log_likelihood


def expected_counts(counts: csr_array, theta: Floats, phi: Floats) -> Factors:
    """Share word w of document d in proportion to theta[d] * phi[w], and total by document and by word.

    The objective is the sum of count * ln(theta[d] . phi[w]). The shares themselves are never stored.
    """
    theta, phi = np.ascontiguousarray(theta), np.ascontiguousarray(phi)
    by_document = np.zeros(theta.shape)

    def block(start: int, stop: int) -> tuple[Floats, float]:
        by_word = np.zeros(phi.shape)
        entries = counts.indptr[start : stop + 1], counts.indices, counts.data
        return by_word, _share_out(*entries, theta[start:stop], phi, by_document[start:stop], by_word)

    size = len(theta) if counts.nnz < ENTRIES_WORTH_THREADS else -(-len(theta) // BLOCKS)
    tallies, logs = zip(*over_blocks(block, len(theta), size), strict=True)
    return Factors(by_document, sum(tallies[1:], tallies[0]), sum(logs))
