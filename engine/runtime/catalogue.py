"""Finds lessons. Each is imported only when it is asked for."""

import importlib
import pkgutil
from pathlib import Path

from engine.errors import InputError
from engine.runtime.lesson import Lesson
from engine.runtime.syllabus import TITLES
from engine.text import _, listing

FOLDER = Path(__file__).parent.parent / "lessons"


def lesson_ids() -> list[str]:
    """In the order of the course."""
    found = {module.name.replace("_", "-") for module in pkgutil.iter_modules([str(FOLDER)])}
    return [name for name in TITLES if name in found]


def find_lesson(name: str) -> Lesson:
    if name not in TITLES:
        names = listing(TITLES, most=len(TITLES))
        raise InputError(_("There is no lesson “{name}”. The lessons are {names}.", name=name, names=names))
    return importlib.import_module(f"engine.lessons.{name.replace('-', '_')}").LESSON
