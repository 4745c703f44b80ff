"""A subtraction in a worked formula."""

from engine.views.results import telling_digits, tex


def minus(first: float, second: float, digits: int = 4) -> str:
    """LaTeX for first − second, with brackets only round a negative."""
    digits = telling_digits((first, second), digits)
    taken = tex(second, digits)
    return f"{tex(first, digits)} - " + (f"({taken})" if second < 0 else taken)
