"""The parameters that the lessons on testing share."""

from typing import Annotated

from engine.runtime.parameters import Choice, Number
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
Alpha = Annotated[float, LEVEL]
Alternative = Annotated[str, SIDES]
