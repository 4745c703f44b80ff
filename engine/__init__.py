"""Lecture Workbench's engine: `load`, `sample`, `run`, `sweep`, `lessons` and `InputError`.

Names are imported on first use, so that the window can appear before any heavy library loads.
"""

import importlib
from typing import TYPE_CHECKING, Any

from engine import lessons
from engine.errors import InputError

if TYPE_CHECKING:
    from engine.api import load, run, sample, sweep

__all__ = ["InputError", "lessons", "load", "run", "sample", "sweep"]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'engine' has no attribute {name!r}")
    return getattr(importlib.import_module("engine.api"), name)
