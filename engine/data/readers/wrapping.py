"""The marks that exporters put round a cell, so that a spreadsheet leaves it alone."""

import re

from engine.data.spelling import without_guard

WRAPPED = re.compile(r"""="(.*)"|'(.*)'|'(\d+)""")


def unwrapped(texts: list[str]) -> list[str]:
    """="007", '007' and '007 are 007, if all the texts are wrapped. An export's '=a is =a."""
    if all(WRAPPED.fullmatch(text) for text in texts if text):
        return [WRAPPED.sub(r"\1\2\3", text, count=1) for text in texts]
    return [without_guard(text) if text[:1] == "'" else text for text in texts]
