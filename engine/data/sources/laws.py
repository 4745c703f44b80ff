"""A generated column of draws from a named distribution."""

from collections.abc import Callable
from typing import Annotated

from numpy.random import default_rng

from engine.arrays import Floats, Ints
from engine.data.sources import source
from engine.data.sources.shapes import Size
from engine.data.table import Column, Table
from engine.runtime.parameters import Choice, Integer, Number, Seed
from engine.text import _

Law = Annotated[
    str,
    Choice(
        _("Distribution"),
        _("The distribution to draw from."),
        options={
            "bernoulli": _("Bernoulli"),
            "binomial": _("Binomial"),
            "exponential": _("Exponential"),
            "normal": _("Normal"),
            "uniform": _("Uniform on [0, θ]"),
            "poisson": _("Poisson"),
        },
    ),
]


def _for(*laws: str) -> Callable[[str], bool]:
    return lambda distribution: distribution in laws


Chance = Annotated[
    float,
    Number(
        _("Probability p"), _("The chance of a success."), low=0, high=1, when=_for("bernoulli", "binomial")
    ),
]
Trials = Annotated[
    int, Integer(_("Trials"), _("Trials in each draw."), low=1, high=50, maximum=1e6, when=_for("binomial"))
]
Rate = Annotated[
    float,
    Number(
        _("Rate λ"),
        _("Events per unit of time."),
        low=0.1,
        high=20,
        minimum=1e-6,
        maximum=1e6,
        log=True,
        when=_for("exponential", "poisson"),
    ),
]
Mean = Annotated[
    float,
    Number(
        _("Mean μ"),
        _("The centre of the draws."),
        low=-10,
        high=10,
        minimum=-1e9,
        maximum=1e9,
        when=_for("normal"),
    ),
]
Deviation = Annotated[
    float,
    Number(
        _("Standard deviation σ"),
        _("The spread of the draws."),
        low=0.1,
        high=10,
        minimum=0,
        maximum=1e9,
        when=_for("normal"),
    ),
]
Upper = Annotated[
    float,
    Number(
        _("Upper end θ"), _("The largest possible draw."), low=0.1, high=20, maximum=1e9, when=_for("uniform")
    ),
]


@source(_("Random draws"))
def draws(
    *,
    distribution: Law = "normal",
    size: Size = 50,
    p: Chance = 0.3,
    trials: Trials = 10,
    rate: Rate = 2.0,
    mean: Mean = 5.0,
    sd: Deviation = 2.0,
    theta: Upper = 10.0,
    seed: Seed = 0,
) -> Table:
    random = default_rng(seed)
    laws: dict[str, Callable[[], Floats | Ints]] = {
        "bernoulli": lambda: random.binomial(1, p, size),
        "binomial": lambda: random.binomial(trials, p, size),
        "exponential": lambda: random.exponential(1 / rate, size),
        "normal": lambda: random.normal(mean, sd, size),
        "uniform": lambda: random.uniform(0, theta, size),
        "poisson": lambda: random.poisson(rate, size),
    }
    return Table((Column.of_numbers("x", laws[distribution]()),))
