"""A subtraction in a worked formula."""

from engine.views.results import tex


def minus(first: float, second: float, digits: int = 4) -> str:
    """LaTeX for first − second, with brackets only round a negative."""
    taken = tex(second, digits)
    return f"{tex(first, digits)} - " + (f"({taken})" if second < 0 else taken)
