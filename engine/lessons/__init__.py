"""One module per leaf of the lecture tree, each with a `LESSON` record."""

import sys
from types import ModuleType
from typing import Any


class _CallablePackage(ModuleType):
    """`engine.lessons` is both this package and the public function that lists its lessons."""

    def __call__(self) -> list[Any]:
        from engine.runtime.catalogue import find_lesson, lesson_ids

        return [find_lesson(name) for name in lesson_ids()]


sys.modules[__name__].__class__ = _CallablePackage
