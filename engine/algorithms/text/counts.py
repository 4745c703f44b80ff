"""The bag of words: how often each word occurs in each document."""

from array import array
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, count

import numpy as np
from scipy.sparse import csc_array, csr_array

from engine.algorithms.text.stop_words import is_stop_word
from engine.algorithms.text.words import split_words
from engine.algorithms.threads import Progress, silent
from engine.arrays import Bools, Floats, Ints

DOCUMENTS_PER_REPORT = 250


@dataclass(frozen=True)
class WordCounts:
    matrix: csr_array  # (documents, words), float64
    words: tuple[str, ...]  # sorted

    @cached_property
    def position(self) -> dict[str, int]:
        return {word: index for index, word in enumerate(self.words)}

    @cached_property
    def document_counts(self) -> Ints:
        """In how many documents each word occurs."""
        return np.bincount(self.matrix.indices, minlength=len(self.words))

    @cached_property
    def totals(self) -> Floats:
        """How often each word occurs in all."""
        return self.matrix.sum(axis=0)

    @cached_property
    def _by_word(self) -> csc_array:
        return self.matrix.tocsc()

    def documents_with(self, word: int) -> Ints:
        start, stop = self._by_word.indptr[word : word + 2]
        return self._by_word.indices[start:stop]

    def keep(self, wanted: Bools) -> "WordCounts":
        return WordCounts(self.matrix[:, np.flatnonzero(wanted)], tuple(compress(self.words, wanted)))

    def tally(self, words: Sequence[str]) -> csr_array:
        """One row of counts, from words that are all ours."""
        positions = np.array([self.position[word] for word in words], int)
        return csr_array(np.bincount(positions, minlength=len(self.words))[None, :], dtype=float)

    def count_known(self, texts: Sequence[str]) -> csr_array:
        """The counts (texts, words) of our words in other texts."""
        other = count_words(texts)
        known = other.keep(np.array([word in self.position for word in other.words], bool))
        columns = np.array([self.position[word] for word in known.words], np.int32)
        parts = known.matrix.data, columns[known.matrix.indices], known.matrix.indptr
        return csr_array(parts, shape=(len(texts), len(self.words)))


def count_words(texts: Sequence[str], progress: Progress = silent) -> WordCounts:
    """Count every word, stop words included."""
    number_of: dict[str, int] = defaultdict(count().__next__)
    numbers, ends = array("i"), array("i", [0])
    for index, text in enumerate(texts):
        numbers.extend(map(number_of.__getitem__, split_words(text)))
        ends.append(len(numbers))
        if index % DOCUMENTS_PER_REPORT == 0:
            progress(index / len(texts))
    words = sorted(number_of)
    rank = np.argsort([number_of[word] for word in words]).astype(np.int32)
    parts = np.ones(len(numbers)), rank[np.asarray(numbers)], np.array(ends)
    matrix = csr_array(parts, shape=(len(texts), len(words)))
    matrix.sum_duplicates()
    return WordCounts(matrix, tuple(words))


def prune(
    counts: WordCounts,
    *,
    stop_words: bool = True,
    ignored: Collection[str] = (),
    min_documents: int = 1,
    max_share: float = 1.0,
    max_words: int | None = None,
) -> WordCounts:
    """Drop stop words and the too rare or too common, then keep the `max_words` most frequent."""
    spread = counts.document_counts
    wanted = (spread >= min_documents) & (spread / max(counts.matrix.shape[0], 1) <= max_share)
    for index in np.flatnonzero(wanted).tolist():
        word = counts.words[index]
        wanted[index] = not (word in ignored or (stop_words and is_stop_word(word)))
    if max_words is not None:
        wanted[np.argsort(-counts.totals * wanted, kind="stable")[max_words:]] = False
    return counts.keep(wanted)
