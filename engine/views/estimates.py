"""What the lessons that estimate a parameter share."""

from engine.text import _

PARAMETER_LABELS = {
    "binomial": _("Probability p"),
    "poisson": _("Rate λ"),
    "exponential": _("Rate λ"),
    "uniform": _("Upper end θ"),
    "normal": _("Mean μ"),
}
