"""Classifiers and regressors behind one interface. A new one is found by being in this package."""

import importlib
import pkgutil
from functools import cache
from typing import Any

from engine.learners.interface import Classifier, Learner, Model, Regressor, Task, grid_columns, varying

__all__ = [
    "Classifier", "Learner", "Model", "Regressor", "Task", "classifiers", "grid_columns", "regressors",
    "varying",
]  # fmt: skip


@cache
def _found(kind: type) -> dict[str, Any]:
    modules = [importlib.import_module(f"{__name__}.{each.name}") for each in pkgutil.iter_modules(__path__)]
    return {
        vars(value)["id"]: value
        for module in modules
        for value in vars(module).values()
        if isinstance(value, type) and issubclass(value, kind) and "id" in vars(value)
    }


def classifiers() -> dict[str, type[Classifier]]:
    return _found(Classifier)


def regressors() -> dict[str, type[Regressor]]:
    return _found(Regressor)
