"""The concepts of a corpus, and how well a search finds a class of documents."""

from dataclasses import asdict, dataclass
from typing import Annotated

import numpy as np

from engine.algorithms.decomposition.svd import Singular, sparse_svd
from engine.algorithms.text.latent import concept_cosines
from engine.algorithms.text.weights import Weights
from engine.arrays import Floats
from engine.errors import InputError
from engine.runtime.parameters import Choice, Integer
from engine.runtime.reporting import checkpoint, inform
from engine.stages.documents import Corpus
from engine.stages.search import SEARCH, Query, corpus_facts, hits
from engine.text import _, listing
from engine.views import Fact, Groups

DEPTHS = (64, 128, 300)
MOST_AUTOMATIC = 50
CLOSE = 0.5

Concepts = Annotated[
    int | None,
    Integer(
        _("Concepts k"),
        _("How many singular vectors to keep. With all of them, concepts rank as keywords do."),
        low=1,
        high=DEPTHS[0],
        maximum=DEPTHS[-1],
        span=lambda corpus: (1, min(DEPTHS[0], *corpus.counts.matrix.shape)),
        auto=lambda concepts: len(concepts.values),
    ),
]
Sought = Annotated[
    str | None,
    Choice(
        _("Class sought"),
        _("The class that counts as a right answer. Automatic takes the class of the best keyword match."),
        options=lambda classes: list(classes.names) if classes else [],
        auto=lambda classes, sought_class: classes.names[sought_class] if sought_class >= 0 else "",
        matters=lambda classes: classes is not None,
        advanced=True,
    ),
]


def concept_count(corpus: Corpus, *, k: Concepts = None) -> int:
    return k or min(max(round(len(corpus) ** 0.5), 2), MOST_AUTOMATIC)


def depth(concept_count: int) -> int:
    """More concepts than are wanted, so that moving k seldom needs a new decomposition."""
    return next(each for each in DEPTHS if each >= concept_count)


def decomposition(weights: Weights, depth: int) -> Singular:
    singular = sparse_svd(weights.matrix, depth, checkpoint)
    return singular.first(singular.rank)


def concepts(decomposition: Singular, concept_count: int) -> Singular:
    if concept_count > len(decomposition.values):
        inform(_("the matrix has rank {rank}, so no more are kept", rank=len(decomposition.values)))
    return decomposition.first(concept_count)


def concept_scores(concepts: Singular, asked: Query) -> Floats:
    return concept_cosines(concepts, asked.vector).round(12) + 0.0  # so that rounding breaks no tie


def sought_class(classes: Groups | None, keyword_scores: Floats, *, sought: Sought = None) -> int:
    """Its position among the classes, or -1 when there is nothing to judge a ranking by."""
    if classes is None or not keyword_scores.any():
        return -1
    if sought is None:
        return int(classes.codes[keyword_scores.argmax()])
    if sought not in classes.names:
        raise InputError(
            _(
                "There is no class “{name}”. The classes are {names}.",
                name=sought,
                names=listing(classes.names),
            )
        )
    return classes.names.index(sought)


@dataclass(frozen=True)
class RightAnswers:
    """How many documents of a class of `size` are in the top `size` of each ranking."""

    name: str
    size: int
    by_keywords: int
    by_concepts: int

    @property
    def sentence(self) -> str:
        return _(
            "On “{name}” in the top {size:,}: {by_keywords:,} by keywords, {by_concepts:,} by concepts",
            **asdict(self),
        )


def right_answers(
    classes: Groups | None, sought_class: int, keyword_scores: Floats, concept_scores: Floats
) -> RightAnswers | None:
    if classes is None or sought_class < 0:
        return None
    right = classes.codes == sought_class
    size = int(np.count_nonzero(right))
    found = (int(right[hits(scores, size)].sum()) for scores in (keyword_scores, concept_scores))
    return RightAnswers(classes.names[sought_class], size, *found)


CONCEPTS = (
    *SEARCH,
    concept_count,
    depth,
    decomposition,
    concepts,
    concept_scores,
    sought_class,
    right_answers,
)


def concept_facts(
    corpus: Corpus,
    weights: Weights,
    concepts: Singular,
    asked: Query,
    keyword_scores: Floats,
    concept_scores: Floats,
    right_answers: RightAnswers | None,
) -> list[Fact]:
    more = int(np.count_nonzero((concept_scores > CLOSE) & (keyword_scores == 0)))
    summary = _(
        "Keywords match {matches:,} documents; concepts find {more:,} more with a cosine above {close}.",
        matches=np.count_nonzero(keyword_scores),
        more=more,
        close=CLOSE,
    )
    kept = np.sum(concepts.values**2) / np.sum(weights.matrix.data**2)
    keywords, by_concepts = (
        np.array([right_answers.by_keywords, right_answers.by_concepts]) / right_answers.size
        if right_answers
        else (np.nan, np.nan)
    )
    return [
        Fact("summary", _("Summary"), summary),
        *corpus_facts(corpus, asked, keyword_scores),
        Fact("concept_matches", _("Found by concepts only"), more),
        Fact("singular_values", _("Singular values"), concepts.values),
        Fact("share_kept", _("Share of the sum of squares kept"), float(kept)),
        Fact("keyword_precision", _("R-precision of keywords"), keywords),
        Fact("concept_precision", _("R-precision of concepts"), by_concepts),
    ]
