"""Texts and settings as JSON, and checked access to JSON that came from a file."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from engine.project.file.archive import Damaged
from engine.text import LANGUAGES, Message, catalogue

DEEPEST_SETTING = 8


def to_json(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(name): to_json(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [to_json(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    return value if value is None or isinstance(value, int | float) else str(value)


def text_to_json(text: Any) -> Any:
    """A message keeps its id and arguments, so that it can still be shown in any language."""
    if not isinstance(text, Message):
        return to_json(text)
    arguments = {name: text_to_json(argument) for name, argument in text.arguments.items()}
    return {"text": str(text), "message": text.template, "arguments": arguments}


def text_from_json(value: Any) -> str:
    if isinstance(value, str):
        return value
    text, template = need(value, "text", str), need(value, "message", str)
    # Only our own templates are ever formatted: a file's could reach into objects, or ask for any width.
    if not any(template in catalogue(language) for language in LANGUAGES):
        return text
    given = need(value, "arguments", dict).items()
    arguments = {name: text_from_json(item) if isinstance(item, dict) else item for name, item in given}
    try:
        message = Message(template, **arguments)
    except (LookupError, TypeError, ValueError):
        return text
    return message if message == text else text


def need(record: Any, name: str, *kinds: type | None) -> Any:
    """A field of one of these JSON types. None allows it to be null or left out."""
    if not isinstance(record, dict):
        raise Damaged(name)
    value = record.get(name)
    if (None if value is None else type(value)) not in kinds:
        raise Damaged(name)
    return value


def need_text(record: Any, name: str) -> str:
    return text_from_json(need(record, name, str, dict))


def need_settings(record: Any, name: str) -> dict[str, Any]:
    settings = need(record, name, dict)
    level = [settings]
    for _depth in range(DEEPEST_SETTING):
        inner = (each.values() if isinstance(each, dict) else each for each in level)
        level = [item for items in inner for item in items if isinstance(item, dict | list)]
    if level:
        raise Damaged(name)
    return settings
