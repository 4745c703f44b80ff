"""Topics by probabilistic latent semantic analysis: P(w | d) is a mixture over topics, fitted by EM."""

from engine.algorithms.topics.factors import Factors
from engine.algorithms.topics.plsa import plsa_steps
from engine.arrays import Ints
from engine.runtime.lesson import Preset
from engine.stages.documents import Corpus
from engine.stages.topic_views import sum_of_products, topic_lesson
from engine.stages.topics import Fit, Focus, Iterations, Topics, iterate
from engine.text import _
from engine.views import Worked, tex


def fit(corpus: Corpus, first_guess: Factors, *, iterations: Iterations = 500) -> Fit:
    return iterate(plsa_steps(corpus.counts.matrix, first_guess), _("Log-likelihood"), iterations)


def working(corpus: Corpus, on_show: Topics, selection: Ints) -> list[Worked]:
    focus = Focus.of(corpus, on_show, selection)
    phi, theta = on_show.distributions[focus.word], on_show.shares[focus.document]
    joint, chance = phi[focus.topic] * theta[focus.topic], float(phi @ theta)
    return [
        Worked(
            _("The probability of “{word}” in row {row}", **focus.names),
            r"P(w|d) = \sum_z P(w|z) \, P(z|d)",
            sum_of_products(phi, theta),
        ),
        Worked(
            _("E-step: the part of that word that goes to {topic}", **focus.names),
            r"P(z|d,w) = \frac{P(w|z) \, P(z|d)}{P(w|d)}",
            rf"\frac{{{tex(joint, 3)}}}{{{tex(chance, 3)}}} = {tex(joint / chance, 3)}",
        ),
        Worked(_("Log-likelihood"), r"\sum_{d,w} n_{dw} \ln P(w|d)", tex(on_show.factors.objective)),
    ]


LESSON = topic_lesson(
    "plsa",
    fit,
    working,
    [
        Preset(
            "local-optimum",
            _("EM can get stuck"),
            _("Press Play: the likelihood never falls, yet this start ends lower, with muddled topics."),
            {"start": "random"},
            plots=(_("Topics"), _("By class"), _("Objective")),
        ),
        Preset(
            "too-many",
            _("More topics than there are"),
            _("The likelihood rises with k even past the four real topics, so it cannot choose k."),
            {"k": 8},
            plots=(_("Topics"), _("By class"), _("Objective")),
        ),
    ],
)
