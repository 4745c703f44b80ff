"""From a text column to a sparse matrix of word counts and weights, saying what was left out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from engine.algorithms.text.counts import WordCounts, count_words, prune
from engine.algorithms.text.weights import Weights, rarity_of, weigh
from engine.algorithms.text.words import split_words
from engine.arrays import Ints
from engine.data.table import Column, Table
from engine.errors import Fix, InputError
from engine.runtime.parameters import Choice, Flag, Integer, Number, Words
from engine.runtime.reporting import checkpoint, inform
from engine.stages.columns import target
from engine.stages.prepare import SampleRows, refuse_above, usable_rows
from engine.text import _

MOST_DOCUMENTS = 200_000
WORDS_IN_A_SENTENCE = 3

TextColumn = Annotated[
    str | None,
    Choice(
        _("Text column"),
        _("The column that holds one document in each row, in English or Chinese."),
        options=lambda table: [column.name for column in table.columns if column.is_coded],
        auto=lambda text_column: text_column.name,
    ),
]
StopWords = Annotated[
    bool,
    Flag(_("Drop stop words"), _("Leave out words such as “the” and “的”, numbers and lone letters.")),
]
IgnoredWords = Annotated[
    str, Words(_("Also drop"), _("More words to leave out, separated by spaces."), advanced=True)
]
MinDocuments = Annotated[
    int,
    Integer(
        _("Fewest documents"),
        _("Drop a word that is in fewer documents than this."),
        low=1,
        high=10,
        maximum=MOST_DOCUMENTS,
    ),
]
MaxShare = Annotated[
    float,
    Number(
        _("Largest share"),
        _("Drop a word that is in more than this share of the documents."),
        low=0.05,
        high=1,
        minimum=0,
        advanced=True,
    ),
]
MaxWords = Annotated[
    int | None,
    Integer(
        _("Most words"),
        _("Keep only this many of the most frequent words. Empty keeps them all."),
        low=10,
        high=50_000,
        minimum=1,
        maximum=10**7,
        log=True,
        advanced=True,
    ),
]


def typical_length(column: Column) -> float:
    """The mean number of words in a few dozen of a column's values."""
    some = column.levels[:: max(len(column.levels) // 30, 1)]
    return sum(len(split_words(text[:2000])) for text in some) / max(len(some), 1)


def text_column(table: Table, *, column: TextColumn = None) -> Column:
    """The chosen column, else the one with the longest texts."""
    if len(table) == 0:
        raise InputError(_("The table has no rows."))
    if column is not None:
        if not table[column].is_coded:
            raise InputError(_("“{name}” holds numbers, not text. Choose another text column.", name=column))
        return table[column]
    lengths = {each: typical_length(each) for each in table.columns if each.is_coded}
    wordy = [each for each in lengths if each.type == "text" or lengths[each] >= WORDS_IN_A_SENTENCE]
    if not wordy:
        raise InputError(_("This table has no column of text. Open one that has, or a folder of .txt files."))
    return max(wordy, key=lengths.__getitem__)


@dataclass(frozen=True)
class Corpus:
    counts: WordCounts
    rows: Ints  # the table position of each document
    column: Column

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def words(self) -> tuple[str, ...]:
        return self.counts.words

    def texts(self, documents: Ints | Sequence[int], most: int | None = None) -> list[str]:
        """Each document's text, cut to `most` characters on one line if that is given."""
        whole = (self.column.text(row) for row in self.rows[documents])
        if most is None:
            return list(whole)
        return [" ".join(text[:most].split()) + "…" * (len(text) > most) for text in whole]


def unpruned(text_column: Column, *, sample_rows: SampleRows = None) -> Corpus:
    """Every word of every document. It is a stage of its own so that pruning never reads the text again."""
    rows = usable_rows([text_column], "drop", sample_rows)
    refuse_above(MOST_DOCUMENTS, len(rows))
    return Corpus(count_words([text_column.text(row) for row in rows], checkpoint), rows, text_column)


def corpus(
    unpruned: Corpus,
    *,
    stop_words: StopWords = True,
    ignored_words: IgnoredWords = "",
    min_documents: MinDocuments = 1,
    max_share: MaxShare = 1.0,
    max_words: MaxWords = None,
) -> Corpus:
    """The words that are kept, in the documents that still have any."""
    if not unpruned.words:
        raise InputError(_("“{name}” holds no words. Choose another text column.", name=unpruned.column.name))
    kept = prune(
        unpruned.counts,
        stop_words=stop_words,
        ignored={*ignored_words.lower().split(), *split_words(ignored_words)},
        min_documents=min_documents,
        max_share=max_share,
        max_words=max_words,
    )
    if not kept.words:
        everything = {"stop_words": False, "ignored_words": "", "min_documents": 1, "max_share": 1.0}
        raise InputError(
            _("Every word is a stop word, too rare or too common. Keep more words."),
            Fix(_("Keep every word"), everything),
        )
    inform(_("{kept:,} of {count:,} words kept", kept=len(kept.words), count=len(unpruned.words)))
    filled = np.flatnonzero(np.diff(kept.matrix.indptr))
    if len(filled) < len(unpruned):
        inform(_("{count:,} documents with no kept word left out", count=len(unpruned) - len(filled)))
    return Corpus(WordCounts(kept.matrix[filled], kept.words), unpruned.rows[filled], unpruned.column)


def weights(corpus: Corpus) -> Weights:
    rarity = rarity_of(corpus.counts)
    if not rarity.any():
        raise InputError(
            _("Every word is in every document, so all TF-IDF weights are 0. Add documents that differ.")
        )
    return weigh(corpus.counts.matrix, rarity)


DOCUMENTS = (target, text_column, unpruned, corpus, weights)
