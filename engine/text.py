"""Words for the user: English strings that remember how to be translated."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache, partial
from typing import Any

import resources

LANGUAGES = {"en": "English", "zh": "简体中文"}


class Message(str):
    """A string in English that keeps its message id and arguments, to be translated on display.

    A plain `str` is the user's own text, or a symbol, and is never translated. Joining or slicing a
    message gives a plain string, so compose messages through arguments and `listing`.
    """

    template: str
    arguments: Mapping[str, Any]

    def __new__(cls, template: str, /, **arguments: Any) -> "Message":
        message = super().__new__(cls, template.format(**arguments) if arguments else template)
        message.template, message.arguments = template, arguments
        return message

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Message, **self.arguments), (self.template,)


_: Callable[..., str] = Message


def listing(items: Iterable[str], most: int = 6) -> str:
    """Join names or messages with commas, counting those past `most`."""
    names = list(items)
    joined = names[0] if names else ""
    for name in names[1:most]:
        joined = _("{first}, {second}", first=joined, second=name)
    if len(names) > most:
        return _("{names} and {count:,} more", names=joined, count=len(names) - most)
    return joined


@cache
def catalogue(language: str) -> dict[str, str]:
    """Message id to translation, from the language's gettext files."""
    if language == "en":
        return {}
    import polib

    files = sorted((resources.ROOT / "translations" / language).glob("*.po"))
    return {entry.msgid: entry.msgstr for path in files for entry in polib.pofile(path, encoding="utf-8")}


def translate(text: str, language: str) -> str:
    """A message in the given language; any other text as it is."""
    if language == "en" or not isinstance(text, Message):
        return str(text)
    template = catalogue(language).get(text.template) or text.template
    arguments = {
        name: translate(value, language) if isinstance(value, Message) else value
        for name, value in text.arguments.items()
    }
    return template.format(**arguments) if arguments else template
