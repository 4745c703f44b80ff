"""Topics by non-negative matrix factorisation: A ≈ W H, with nothing below zero."""

from engine.algorithms.text.weights import Weights
from engine.algorithms.topics.factors import Factors
from engine.algorithms.topics.nmf import nmf_steps
from engine.arrays import Ints
from engine.runtime.lesson import Preset
from engine.stages.documents import Corpus
from engine.stages.topic_views import sum_of_products, topic_lesson
from engine.stages.topics import Fit, Focus, Iterations, Topics, iterate
from engine.text import _
from engine.views import Worked, tex


def fit(weights: Weights, first_guess: Factors, *, iterations: Iterations = 500) -> Fit:
    return iterate(nmf_steps(weights.matrix, first_guess), _("Squared error"), iterations)


def working(corpus: Corpus, weights: Weights, on_show: Topics, selection: Ints) -> list[Worked]:
    focus, factors = Focus.of(corpus, on_show, selection), on_show.factors
    words, k, documents = len(corpus.words), len(on_show.names), len(corpus)
    actual = weights.matrix[focus.document, focus.word]
    return [
        Worked(
            _("Words by topics, times topics by documents"),
            r"A \approx W H, \quad W, H \geq 0",
            rf"({words} \times {k})({k} \times {documents})",
        ),
        Worked(
            _(
                "The weight of “{word}” in row {row} is {actual:.3f}, rebuilt as",
                actual=actual,
                **focus.names,
            ),
            r"(WH)_{ji} = \sum_z W_{jz} H_{zi}",
            sum_of_products(factors.by_word[focus.word], factors.by_document[focus.document]),
        ),
        Worked(_("Squared error"), r"\sum_{j,i} (A_{ji} - (WH)_{ji})^2", tex(factors.objective)),
    ]


LESSON = topic_lesson(
    "nmf",
    fit,
    working,
    [
        Preset(
            "from-noise",
            _("Topics out of noise"),
            _("Press Play: from a random guess the error only falls, and the four topics appear."),
            {"start": "random"},
        ),
        Preset(
            "too-many",
            _("More topics than there are"),
            _("The error falls further, but only because real topics are split into pieces."),
            {"k": 8},
            plots=(_("Topics"), _("By class"), _("Objective")),
        ),
    ],
)
