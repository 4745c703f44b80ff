import pytest

from engine.runtime.catalogue import find_lesson
from engine.runtime.result import Result
from engine.runtime.runner import Run


@pytest.fixture
def preset():
    """Runs a lesson's "Try this", with any further settings."""

    def run(lesson, name, **changes):
        chosen = next(each for each in find_lesson(lesson).presets if each.id == name)
        return Result(Run.of(find_lesson(lesson), chosen.data, {**chosen.settings, **changes}))

    return run
