"""What the lessons that estimate a parameter share."""

import numpy as np

from engine.text import _

PARAMETER_LABELS = {
    "binomial": _("Probability p"),
    "poisson": _("Rate λ"),
    "exponential": _("Rate λ"),
    "uniform": _("Upper end θ"),
    "normal": _("Mean μ"),
}


def telling_digits(interval: tuple[float, float]) -> int:
    """Enough significant digits to tell an interval's ends apart."""
    low, high = interval
    return int(np.clip(2.5 + np.log10(max(abs(high) / (high - low or 1), 1)), 3, 15))
