"""The parameters that the lessons on testing and simulated studies share."""

from typing import Annotated

from engine.errors import InputError
from engine.runtime.parameters import Choice, Integer, Number
from engine.text import _

LEVEL = Number(
    _("Level α"),
    _("The chance of rejecting a true null hypothesis that you are willing to accept."),
    low=0.001,
    high=0.5,
    minimum=1e-12,
    log=True,
)
SIDES = Choice(
    _("Alternative"),
    _("The direction in which a result counts against the null hypothesis."),
    options={"two-sided": _("Two-sided"), "greater": _("Greater"), "less": _("Less")},
)
LAW = Choice(
    _("Distribution"),
    _("The family of the observation's distribution under every hypothesis."),
    options={
        "normal": _("Normal"),
        "exponential": _("Exponential"),
        "binomial": _("Binomial"),
        "poisson": _("Poisson"),
    },
)
TRIALS = Integer(
    _("Trials"), _("The observation counts the successes in this many."),
    low=1, high=50, maximum=1e5, when=lambda law: law == "binomial",
)  # fmt: skip
REPEATS = Integer(
    _("Repeats"), _("How many times the whole study is simulated."),
    low=100, high=10_000, minimum=10, maximum=200_000, log=True,
)  # fmt: skip
Alpha = Annotated[float, LEVEL]
Alternative = Annotated[str, SIDES]


def refuse_long_simulation(draws: int, most: int) -> None:
    if draws > most:
        raise InputError(_("That takes over {most:,} draws. Use fewer repeats.", most=most))
