"""The state of one reading: what was asked for, what was worked out, and what the user should be told."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from engine.data.import_options import ImportOptions
from engine.errors import Fix, Notice
from engine.text import _, listing

MOST_QUOTED_LETTERS = 40


@dataclass
class Reading:
    options: ImportOptions
    head_only: bool = False  # a preview reads just the start of a long file
    found: dict[str, Any] = field(default_factory=dict)  # the options that apply to this file, as in effect
    sheets: list[str] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)

    def inform(self, text: str, fix: Fix | None = None) -> None:
        self.notices.append(Notice(text, False, fix))

    def warn(self, text: str, fix: Fix | None = None) -> None:
        self.notices.append(Notice(text, True, fix))


def quoted(text: str) -> str:
    """The start of a user's text, in quotation marks."""
    line = " ".join(text.split())
    return _("“{text}”", text=line if len(line) <= MOST_QUOTED_LETTERS else line[:MOST_QUOTED_LETTERS] + "…")


def quoted_list(texts: Sequence[str], most: int = 4) -> str:
    return listing([*map(quoted, texts[:most]), *texts[most:]], most)
