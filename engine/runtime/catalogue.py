"""Finds lessons. Each is imported only when it is asked for."""

import importlib
import pkgutil
from pathlib import Path

from engine.runtime.lesson import Lesson
from engine.runtime.syllabus import TITLES, require_lesson

FOLDER = Path(__file__).parent.parent / "lessons"


def lesson_ids() -> list[str]:
    """In the order of the course."""
    found = {module.name.replace("_", "-") for module in pkgutil.iter_modules([str(FOLDER)])}
    return [name for name in TITLES if name in found]


def find_lesson(name: str) -> Lesson:
    require_lesson(name)
    return importlib.import_module(f"engine.lessons.{name.replace('-', '_')}").LESSON
