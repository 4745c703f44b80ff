"""A typed query as a vector of TF-IDF weights, and documents ranked against it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from engine.algorithms.text.stop_words import is_stop_word
from engine.algorithms.text.weights import Weights, weigh
from engine.algorithms.text.words import HAN, split_words, word_parts
from engine.arrays import Floats, Ints
from engine.runtime.parameters import Words
from engine.runtime.reporting import inform, warn
from engine.stages.documents import DOCUMENTS, Corpus, class_colour, largest
from engine.text import _, listing
from engine.views import Fact, Groups, Plot
from engine.views.ranked import Ranked, ranked_lists, shortened

LINES = 12
MOST_LETTERS = 200
WHOLE_LETTERS = 100  # a text up to this long is shown from its start
LEAD_IN = 8  # letters before a word that was found

QueryText = Annotated[str, Words(_("Query"), _("Words to search for. Documents are ranked as you type."))]


@dataclass(frozen=True)
class Query:
    text: str
    vector: Floats  # (words,), of length 1; all 0 when no word of it has any weight
    remark: str  # what to say above the ranking, if anything

    @property
    def words(self) -> Ints:
        return np.flatnonzero(self.vector)


def asked(corpus: Corpus, weights: Weights, *, query: QueryText = "") -> Query:
    text, remark = " ".join(query.split()), ""
    if not text:
        text = corpus.words[int(weights.matrix.sum(axis=0).argmax())]
        inform(_("no query typed, so the heaviest word stands in"))
        remark = _("Type a query. Until then the heaviest word stands in.")
    known, words, unknown = corpus.counts.position, [], []
    for word in split_words(text):
        # Chinese is cut by context, so a query may join what the documents keep apart.
        found = [word] if word in known else [part for part in word_parts(word) if part in known]
        words += found
        if not found and not is_stop_word(word):
            unknown.append(word)
    vector = weigh(corpus.counts.tally(words), weights.rarity).matrix.toarray()[0]
    if not vector.any():
        remark = _("The query has no known word that tells documents apart, so every document scores 0.")
        warn(remark)
    elif unknown:
        remark = _("unknown words in the query: {words}", words=listing(dict.fromkeys(unknown)))
        inform(remark)
    return Query(text, vector, remark)


def keyword_scores(weights: Weights, asked: Query) -> Floats:
    """Both vectors have length 1, so their product is their cosine."""
    return weights.matrix @ asked.vector


SEARCH = (*DOCUMENTS, asked, keyword_scores)


def hits(scores: Floats, most: int = LINES) -> Ints:
    """The best documents among those that score above 0."""
    best = largest(scores, most)
    return best[scores[best] > 0]


def document_in_focus(corpus: Corpus, selection: Ints, scores: Floats) -> int:
    """The one to work through: the best of the selected documents, or of all."""
    chosen = corpus.documents_at(selection)
    return int(chosen[scores[chosen].argmax()] if len(chosen) else scores.argmax())


def corpus_facts(corpus: Corpus, asked: Query, keyword_scores: Floats) -> list[Fact]:
    return [
        Fact("documents", _("Documents"), len(corpus)),
        Fact("words", _("Words kept"), len(corpus.words)),
        Fact("query_words", _("Known words of the query"), [corpus.words[word] for word in asked.words]),
        Fact("matches", _("Documents with a query word"), int(np.count_nonzero(keyword_scores))),
    ]


def excerpt(text: str, words: Sequence[str]) -> str:
    """A short text from its start; a long one from just before the first of these words in it."""
    patterns = [re.escape(word) if HAN.match(word) else rf"\b{re.escape(word)}\b" for word in words]
    found = re.search("|".join(patterns), text, re.IGNORECASE)
    if found and found.start() > 2 * LEAD_IN and len(text) > WHOLE_LETTERS:
        start = text.rfind(" ", found.start() - 2 * LEAD_IN, found.start() - LEAD_IN) + 1
        text = "…" + text[start or found.start() - LEAD_IN :]
    return shortened(text, MOST_LETTERS)


def ranking_plot(
    corpus: Corpus,
    classes: Groups | None,
    asked: Query,
    rankings: Mapping[str, tuple[Ints, Floats]],
    caption: str = "",
) -> Plot:
    """Each ranking is a heading, the documents to list, and every document's cosine."""

    words = [corpus.words[word] for word in asked.words]

    def listed(heading: str, documents: Ints, scores: Floats) -> Ranked:
        texts = [f"{scores[each]:.2f}  {excerpt(corpus.text(each), words)}" for each in documents]
        rows = corpus.rows[documents]
        return Ranked(heading, texts, scores[documents], list(rows[:, None]), rows)

    lists: Sequence[Ranked] = [listed(heading, *ranking) for heading, ranking in rankings.items()]
    shown = np.concatenate([documents for documents, _scores in rankings.values()])
    return ranked_lists(
        _("Ranking for “{query}”", query=shortened(asked.text, 40)),
        lists,
        LINES,
        class_colour(classes, shown),
        scale=0.92,
        sentences=True,
        details={_("Text"): [shortened(corpus.text(each), MOST_LETTERS) for each in shown]},
        caption=asked.remark or caption,
    )
