"""From a saved setup to a run."""

from typing import Any

from engine.project.value import Setup
from engine.runtime.catalogue import find_lesson
from engine.runtime.runner import Run


def run_of(setup: Setup, **state: Any) -> Run:
    lesson = find_lesson(setup.lesson)
    shared = {name: value for name, value in setup.shared.items() if name in lesson.parameters}
    return Run.of(lesson, setup.input, {**shared, **setup.settings}, **state)
