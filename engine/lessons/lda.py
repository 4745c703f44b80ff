"""Topics by latent Dirichlet allocation: pLSA's mixture, with a prior on both of its distributions."""

from typing import Annotated

from engine.algorithms.topics.factors import Factors
from engine.algorithms.topics.lda import lda_steps
from engine.arrays import Floats, Ints
from engine.runtime.lesson import Preset
from engine.runtime.parameters import Number
from engine.stages.documents import Corpus
from engine.stages.topic_views import sum_of_products, topic_lesson
from engine.stages.topics import Fit, Focus, Iterations, Topics, iterate
from engine.text import _
from engine.views import Worked, tex

Alpha = Annotated[
    float,
    Number(
        _("Document prior α"),
        _("Small: each document has few topics. Large: each has a little of all of them."),
        low=0.01,
        high=10,
        maximum=1000,
        log=True,
    ),
]
Beta = Annotated[
    float,
    Number(
        _("Topic prior β"),
        _("Small: each topic has few words. Large: each has a little of all of them."),
        low=0.01,
        high=10,
        maximum=1000,
        log=True,
    ),
]


def fit(
    corpus: Corpus,
    first_guess: Factors,
    *,
    alpha: Alpha = 0.1,
    beta: Beta = 0.1,
    iterations: Iterations = 500,
) -> Fit:
    steps = lda_steps(corpus.counts.matrix, first_guess, alpha, beta)
    return iterate(steps, _("Evidence bound"), iterations)


def _posterior_mean(pseudo_counts: Floats, item: int, prior: float) -> str:
    """In LaTeX: expected counts plus the prior, over their total."""
    size, total = len(pseudo_counts), pseudo_counts.sum()
    above = rf"{tex(round(pseudo_counts[item] - prior, 3), 3)} + {tex(prior)}"
    below = rf"{tex(round(total - size * prior, 3), 3)} + {size} \cdot {tex(prior)}"
    return rf"\frac{{{above}}}{{{below}}} = {tex(pseudo_counts[item] / total, 3)}"


def working(
    corpus: Corpus, on_show: Topics, selection: Ints, *, alpha: Alpha = 0.1, beta: Beta = 0.1
) -> list[Worked]:
    focus, factors = Focus.of(corpus, on_show, selection), on_show.factors
    return [
        Worked(
            _("The share of {topic} in row {row}", **focus.names),
            r"\theta_{dz} = \frac{n_{dz} + \alpha}{n_d + k \alpha}",
            _posterior_mean(factors.by_document[focus.document], focus.topic, alpha),
        ),
        Worked(
            _("The probability of “{word}” in {topic}", **focus.names),
            r"\phi_{zw} = \frac{n_{zw} + \beta}{n_z + V \beta}",
            _posterior_mean(factors.by_word[:, focus.topic], focus.word, beta),
        ),
        Worked(
            _("The probability of “{word}” in row {row}", **focus.names),
            r"P(w|d) = \sum_z \phi_{zw} \, \theta_{dz}",
            sum_of_products(on_show.distributions[focus.word], on_show.shares[focus.document]),
        ),
    ]


LESSON = topic_lesson(
    "lda",
    fit,
    working,
    [
        Preset(
            "small-alpha",
            _("Small α: pure documents"),
            _("Almost every document is given to a single topic."),
            {"alpha": 0.01},
            plots=(_("Mixtures"), _("Topics")),
        ),
        Preset(
            "large-alpha",
            _("Large α: mixed documents"),
            _("Every document now has a good share of every topic."),
            {"alpha": 3},
            plots=(_("Mixtures"), _("Topics")),
        ),
        Preset(
            "large-beta",
            _("Large β: vague topics"),
            _("Each topic spreads over most of the vocabulary, so its top words hardly stand out."),
            {"beta": 3},
        ),
    ],
    main=("k", "alpha", "beta"),
)
