"""Finds things by name in either language, and lessons by their notes too: "Gini" is in no title."""

import re
from functools import cache

import resources
from engine.runtime.syllabus import TITLES, lecture_of
from engine.text import LANGUAGES, translate

SHORTEST_QUERY = 2
Rank = tuple[int, int]  # the lower, the better
IN_NOTES = 3


@cache
def _notes(lesson: str) -> str:
    files = (resources.ROOT / "notes" / code / f"{lesson}.md" for code in LANGUAGES)
    prose = " ".join(file.read_text(encoding="utf-8") for file in files)
    return " ".join(re.sub(r"\$+[^$]*\$+|\*", "", prose).casefold().split())


def _mentions(phrase: str, text: str) -> int:
    """Of words that begin so: "map" is not in "heatmap". Chinese has no spaces, and matches anywhere."""
    start = "(?<![a-z])" if phrase.isascii() else ""
    return len(re.findall(start + re.escape(phrase), text)) if phrase in text else 0


def rank(text: str, id: str, label: str, place: str) -> Rank | None:
    """How well `text` names something that is listed under `place`. None if it does not."""
    words = text.casefold().split()
    if not words:
        return 0, 0
    names = [id, *(translate(label, code).casefold() for code in LANGUAGES)]
    own = " ".join(names)
    wider = " ".join([own, *(translate(place, code).casefold() for code in LANGUAGES)])
    if " ".join(words) in names:
        return 0, 0
    if all(_mentions(word, own) for word in words):
        return 1, len(label)
    return (2, 0) if all(_mentions(word, wider) for word in words) else None


def lesson_rank(text: str, lesson: str) -> Rank | None:
    phrase = " ".join(text.casefold().split())
    found = rank(text, lesson, TITLES[lesson], lecture_of(lesson).title)
    if found or len(phrase) < SHORTEST_QUERY:
        return found
    count = _mentions(phrase, _notes(lesson))
    return (IN_NOTES, -count) if count else None
