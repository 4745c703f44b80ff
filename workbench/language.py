"""The language of the interface."""

from engine.text import translate

_current = "en"


def language() -> str:
    return _current


def set_language(code: str) -> None:
    global _current
    _current = code


def tr(text: str) -> str:
    """A message in the interface's language; the user's own text as it is."""
    return translate(text, _current)
