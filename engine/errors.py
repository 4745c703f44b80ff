"""The one error that the engine raises on purpose, and the remarks that fall short of one."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Fix:
    """A way out that takes one click: new values for parameters, or for import options."""

    label: str
    changes: Mapping[str, Any]


@dataclass(frozen=True)
class Notice:
    """Something the user should know. Warnings stand above the plots, the rest in the status line."""

    text: str
    warning: bool = False
    fix: Fix | None = None


class InputError(ValueError):
    """A refusal. The message names the cause and the way out."""

    def __init__(self, message: str, fix: Fix | None = None) -> None:
        super().__init__(message, fix)
        self.message, self.fix = message, fix

    def __str__(self) -> str:
        return str(self.message)
