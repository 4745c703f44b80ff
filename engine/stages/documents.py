"""From a text column to a sparse matrix of word counts and weights, saying what was left out."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from engine.algorithms.decomposition.svd import NEGLIGIBLE
from engine.algorithms.text.counts import WordCounts, count_words, prune
from engine.algorithms.text.weights import Weights, rarity_of, weigh
from engine.algorithms.text.words import split_words
from engine.arrays import Floats, Ints
from engine.data.table import Column, Table
from engine.errors import Fix, InputError
from engine.runtime.parameters import Choice, Flag, Integer, Number, Words
from engine.runtime.reporting import checkpoint, inform
from engine.stages.columns import target
from engine.stages.prepare import SampleRows, refuse_above, usable_rows
from engine.text import _
from engine.views import Groups, Sheet
from engine.views.marks import Colour, Values
from engine.views.ranked import Ranked
from engine.views.scatter import MOST_GROUPS

MOST_DOCUMENTS = 200_000
WORDS_IN_A_SENTENCE = 3
MOST_READ = 100
MOST_LETTERS_READ = 5000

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
        _("Largest document share"),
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
    words = sum(not word.isdigit() for text in some for word in split_words(text[:2000]))
    return words / max(len(some), 1)


def text_column(table: Table, *, column: TextColumn = None) -> Column:
    """The chosen column, else the one with the longest texts."""
    if len(table) == 0:
        raise InputError(_("The table has no rows."))
    if column is not None:
        if not table[column].is_coded:
            raise InputError(_("“{name}” holds numbers, not text. Choose another text column.", name=column))
        return table[column]
    varied = [each for each in table.columns if each.type == "text" or len(each.levels) > 1]
    lengths = {each: typical_length(each) for each in varied}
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

    def text(self, document: int) -> str:
        return self.column.text(self.rows[document])

    def rows_with(self, word: int) -> Ints:
        """The table positions of the documents that hold a word."""
        return self.rows[self.counts.documents_with(word)]

    def documents_at(self, rows: Ints) -> Ints:
        """Which documents stand at these table positions."""
        return np.flatnonzero(np.isin(self.rows, rows))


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
        inform(_("documents left out for having no kept word: {count:,}", count=len(unpruned) - len(filled)))
    return Corpus(WordCounts(kept.matrix[filled], kept.words), unpruned.rows[filled], unpruned.column)


def weights(corpus: Corpus) -> Weights:
    rarity = rarity_of(corpus.counts)
    if not rarity.any():
        raise InputError(
            _("Every word is in every document, so all TF-IDF weights are 0. Add documents that differ.")
        )
    return weigh(corpus.counts.matrix, rarity)


def classes(corpus: Corpus, target: Column | None) -> Groups | None:
    """Each document's class, where the target has few enough to colour by."""
    if target is None or target is corpus.column or not target.has_at_most(MOST_GROUPS):
        return None
    codes, names = target.categories(corpus.rows)
    return Groups(codes, names, rest=_("missing"), title=target.name) if names else None


DOCUMENTS = (target, text_column, unpruned, corpus, weights, classes)


def class_colour(classes: Groups | None, documents: Ints) -> Colour:
    """The legend names only the classes of these documents."""
    if classes is None:
        return "accent"
    codes = classes.codes[documents]
    return replace(
        classes, codes=codes, names=[name if code in codes else "" for code, name in enumerate(classes.names)]
    )


def largest(values: Floats, count: int) -> Ints:
    """The positions of the `count` largest, largest first; ties go to the earlier."""
    cut = np.partition(values, -count)[-count] if count < len(values) else -np.inf
    near = np.flatnonzero(values >= cut)
    return near[np.argsort(-values[near], kind="stable")[:count]]


def word_list(corpus: Corpus, heading: str, loadings: Floats, lines: int, rows: Ints) -> Ranked:
    """The heaviest words of a topic or concept, which stands for `rows`. Negative ones get a minus."""
    sizes = np.abs(loadings)
    words = largest(sizes, lines)
    words = words[sizes[words] > NEGLIGIBLE]
    texts = ["− " * bool(loadings[word] < 0) + corpus.words[word] for word in words]
    return Ranked(
        heading, texts, sizes[words] / sizes.max(), [corpus.rows_with(word) for word in words], rows
    )


def reading_sheet(
    corpus: Corpus,
    selection: Ints,
    usual: Ints,
    merit: Floats,
    results: Mapping[str, np.ndarray],
    caption: str,
) -> Sheet:
    """The selected documents in order of merit, else the `usual` ones, with their per-document results."""
    chosen = corpus.documents_at(selection)
    shown = chosen[largest(merit[chosen], MOST_READ)] if len(chosen) else usual
    if len(chosen):
        caption = _("{shown:,} of {count:,} selected documents", shown=len(shown), count=len(chosen))
    columns: dict[str, Values] = {_("Row"): corpus.rows[shown] + 1}
    columns |= {heading: values[shown] for heading, values in results.items()}
    columns[_("Text")] = [_readable(corpus.text(document)) for document in shown]
    return Sheet(columns, caption=caption)


def _readable(text: str) -> str:
    return text[:MOST_LETTERS_READ] + "…" * (len(text) > MOST_LETTERS_READ)
