"""What NMF, pLSA and LDA share: the start, the run to convergence, playback and the facts.

A lesson adds the stage `fit`, which hands its algorithm's steps to `iterate`.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Annotated

import numpy as np

from engine.algorithms.decomposition.svd import sparse_svd
from engine.algorithms.text.weights import Weights
from engine.algorithms.topics.factors import Factors, effective_count, random_start, singular_start
from engine.arrays import Floats, Ints
from engine.data.table import Column, Table
from engine.errors import Fix, InputError
from engine.runtime.lesson import Lazy
from engine.runtime.parameters import Choice, Integer, RandomSeed
from engine.runtime.reporting import checkpoint, inform, warn
from engine.stages.documents import DOCUMENTS, Corpus, largest
from engine.stages.prepare import class_column, number_column
from engine.text import _
from engine.views import Fact, Timeline

TOLERANCE = 1e-5  # of the objective, per iteration
MOST_AUTOMATIC = 15
MOST_CELLS = 10_000_000  # in the two factors
FRAME_GROWTH = 1.15  # later iterations change little, so fewer of them are kept for playback
PLAYBACK_CELLS = 25_000_000
TOP_WORDS = 10
PRUNING = {"min_documents": 2, "max_share": 0.5}

TopicCount = Annotated[
    int | None,
    Integer(
        _("Topics k"),
        _("How many topics to find. Automatic takes more for a larger corpus, up to 15."),
        low=1,
        high=20,
        maximum=100,
        auto=lambda topic_count: topic_count,
    ),
]
Start = Annotated[
    str,
    Choice(
        _("First guess"),
        _("The singular vectors of the TF-IDF matrix usually lead to better topics than a random guess."),
        options={"svd": _("Singular vectors"), "random": _("Random guess")},
    ),
]
StartSeed = Annotated[
    int,
    RandomSeed(_("Seed"), _("The same seed gives the same random draws."), when=lambda start: start != "svd"),
]
Iterations = Annotated[
    int,
    Integer(
        _("Most iterations"),
        _("Stop here even if the objective is still improving."),
        low=1,
        high=1000,
        maximum=100_000,
        log=True,
        advanced=True,
    ),
]


def topic_count(corpus: Corpus, *, k: TopicCount = None) -> int:
    n, words = corpus.counts.matrix.shape
    most = min(n, words, max(MOST_CELLS // (n + words), 1))
    if k is not None and k > most:
        raise InputError(
            _(
                "{count:,} documents and {words:,} words allow at most {most} topics.",
                count=n,
                words=words,
                most=most,
            ),
            Fix(_("Use {most} topics", most=most), {"k": most}),
        )
    return k or min(max(round((n / 3) ** 0.5), 2), MOST_AUTOMATIC, most)


def first_guess(
    corpus: Corpus, weights: Lazy[Weights], topic_count: int, *, start: Start = "svd", seed: StartSeed = 0
) -> Factors:
    if start == "random":
        return random_start(len(corpus), len(corpus.words), topic_count, seed)
    return singular_start(sparse_svd(weights().matrix, topic_count, checkpoint))


@dataclass(frozen=True)
class Fit:
    measure: str  # what the objective is called
    objectives: Floats  # at the start, then after each iteration
    frames: dict[int, Factors]  # by iteration, the last among them
    converged: bool


def iterate(steps: Iterator[Factors], measure: str, most: int) -> Fit:
    """Take steps until the objective settles, keeping some of them for playback."""
    objectives: list[float] = []
    frames: dict[int, Factors] = {}

    def so_far(latest: Factors, converged: bool = False) -> Fit:
        return Fit(measure, np.array(objectives), {**frames, len(objectives) - 1: latest}, converged)

    for iteration, factors in enumerate(steps):
        objectives.append(factors.objective)
        if iteration and abs(objectives[-1] - objectives[-2]) <= TOLERANCE * max(abs(objectives[-1]), 1):
            inform(_("converged in {count} iterations", count=iteration))
            return so_far(factors, True)
        if iteration == most:
            break
        size = factors.by_document.size + factors.by_word.size
        if iteration >= FRAME_GROWTH * max(frames, default=0) and len(frames) * size < PLAYBACK_CELLS:
            frames[iteration] = factors
        checkpoint(None, partial(so_far, factors))
    more = Fix(_("Allow {count:,} iterations", count=10 * most), {"iterations": min(10 * most, 100_000)})
    warn(
        _("The topics were still changing when the limit of {count:,} iterations was reached.", count=most),
        more,
    )
    return so_far(factors)


def topic_name(topic: int) -> str:
    return f"T{topic + 1}"


@dataclass(frozen=True)
class Topics:
    """The model after one iteration."""

    iteration: int
    factors: Factors
    shares: Floats  # (documents, k)
    distributions: Floats  # (words, k)

    @classmethod
    def after(cls, fit: Fit, iteration: int) -> "Topics":
        factors = fit.frames[iteration]
        return cls(iteration, factors, factors.shares, factors.distributions)

    @property
    def names(self) -> list[str]:
        return [topic_name(topic) for topic in range(self.shares.shape[1])]

    @cached_property
    def main(self) -> Ints:
        """Each document's largest topic, or -1 when it has a share in none."""
        return np.where(self.shares.any(axis=1), self.shares.argmax(axis=1), -1)

    @property
    def sizes(self) -> Floats:
        return self.shares.mean(axis=0)

    def top_words(self, corpus: Corpus, topic: int) -> list[str]:
        chances = self.distributions[:, topic]
        return [corpus.words[word] for word in largest(chances, TOP_WORDS) if chances[word] > 0]


def topics(fit: Fit) -> Topics:
    return Topics.after(fit, max(fit.frames))


def on_show(fit: Fit, topics: Topics, step: int | None) -> Topics:
    if step is None or step >= len(fit.frames) - 1:
        return topics
    return Topics.after(fit, list(fit.frames)[step])


TOPICS = (*DOCUMENTS, topic_count, first_guess, topics, on_show)


def playback(fit: Fit, on_show: Topics) -> Timeline:
    caption = _(
        "Iteration {iteration} of {count}", iteration=on_show.iteration, count=len(fit.objectives) - 1
    )
    return Timeline(len(fit.frames), caption if on_show.iteration else _("The starting guess"))


def topic_facts(corpus: Corpus, fit: Fit, on_show: Topics) -> list[Fact]:
    per_document = float(effective_count(on_show.shares, axis=1).mean())
    per_topic = float(effective_count(on_show.distributions, axis=0).mean())
    summary = _(
        "{k} topics. In effect a document mixes {topics:.1f} of them, and a topic has {words:,.0f} words.",
        k=len(on_show.names),
        topics=per_document,
        words=per_topic,
    )
    top_words = [on_show.top_words(corpus, topic) for topic in range(len(on_show.names))]
    return [
        Fact("summary", _("Summary"), summary),
        Fact("documents", _("Documents"), len(corpus)),
        Fact("words", _("Words kept"), len(corpus.words)),
        Fact("objective", fit.measure, float(fit.objectives[on_show.iteration])),
        Fact("iterations", _("Iterations"), on_show.iteration),
        Fact("topics_per_document", _("Topics a document, in effect"), per_document),
        Fact("words_per_topic", _("Words a topic, in effect"), per_topic),
        Fact("topic_sizes", _("Mean share of each topic"), on_show.sizes),
        Fact("top_words", _("Top words"), top_words, "; ".join(" ".join(words[:2]) for words in top_words)),
    ]


def topic_rows(table: Table, corpus: Corpus, topics: Topics) -> list[Column]:
    shares = zip(topics.names, topics.shares.T, strict=True)
    return [
        class_column("topic", topics.main, topics.names, corpus.rows, len(table)),
        *(number_column(name, values, corpus.rows, len(table)) for name, values in shares),
    ]


@dataclass(frozen=True)
class Focus:
    """One word of one document, and the topic that best explains it, for the worked formulas."""

    document: int
    word: int
    topic: int
    names: dict[str, object]  # for captions: row, word and topic

    @classmethod
    def of(cls, corpus: Corpus, topics: Topics, selection: Ints) -> "Focus":
        """The first selected document, or the first of all, and its word that its topics expect most."""
        document = int(next(iter(corpus.documents_at(selection)), 0))
        words = corpus.counts.matrix[[document]].indices
        joint = topics.distributions[words] * topics.shares[document]
        place, topic = divmod(int(joint.argmax()), joint.shape[1])
        word = int(words[place])
        names = {
            "row": int(corpus.rows[document]) + 1,
            "word": corpus.words[word],
            "topic": topic_name(topic),
        }
        return cls(document, word, topic, names)
