"""The choices that say how a file is read. Those left at None are worked out from the file."""

import codecs
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from engine.data.limits import MOST_ROWS
from engine.data.table import Table
from engine.errors import InputError
from engine.runtime.parameters import Choice, Flag, Integer, Parameter, Words, declared, resolve
from engine.text import _, listing

ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "gb18030": "GBK",
    "cp1252": "Windows-1252",
    "big5": "Big5",
    "shift_jis": "Shift JIS",
    "cp1250": "Windows-1250",
    "cp1251": "Windows-1251",
}
SEPARATORS = {"tab": "\t", "semicolon": ";", "pipe": "|", "comma": ",", "space": " ", "none": ""}
DECIMAL_MARKS = {"point": ".", "comma": ","}


@dataclass(frozen=True, kw_only=True)
class Encoding(Choice):
    """One of the options, or any other text encoding that Python knows."""

    def clean(self, value: Any) -> str:
        try:
            "".encode(str(value))
            name = codecs.lookup(str(value)).name
        except (LookupError, ValueError):
            raise self.refuse(value, _("one of {names}", names=listing(ENCODINGS, most=12))) from None
        return "gb18030" if name in ("gbk", "gb2312") else name


@dataclass(frozen=True, kw_only=True)
class Character(Choice):
    """Given by its name or as the character itself."""

    characters: Mapping[str, str]

    def clean(self, value: Any) -> Any:
        names = {character: name for name, character in self.characters.items()}
        return super().clean(names.get(str(value).replace("\\t", "\t"), value))


@dataclass(frozen=True, kw_only=True)
class WordList(Words):
    """Words typed with commas between them, or with semicolons if the words hold commas."""

    def clean(self, value: Any) -> Any:
        if isinstance(value, np.ndarray):
            value = value.tolist()
        if isinstance(value, str):
            value = re.split("[;；]" if re.search("[;；]", value) else "[,，]", value)
        words = (str(word).strip() for word in (value if isinstance(value, Iterable) else [value]))
        return list(dict.fromkeys(filter(None, words)))

    @staticmethod
    def typed(words: Iterable[str]) -> str:
        """The text that `clean` reads as these words."""
        words = list(words)
        return "; ".join(words) + ";" if re.search("[,，]", "".join(words)) else ", ".join(words)


@dataclass(frozen=True, kw_only=True)
class ImportOptions:
    sheet: Annotated[str | None, Words(_("Sheet"), _("A sheet's name, or its number from 1."))] = None
    encoding: Annotated[
        str | None,
        Encoding(_("Encoding"), _("Change this if letters look garbled."), options=ENCODINGS),
    ] = None
    separator: Annotated[
        str | None,
        Character(
            _("Separator"),
            _("What stands between the cells of a row."),
            options={
                "comma": _("Comma"),
                "semicolon": _("Semicolon"),
                "tab": _("Tab"),
                "space": _("Spaces"),
                "pipe": _("Vertical bar"),
                "none": _("One column only"),
            },
            characters=SEPARATORS,
        ),
    ] = None
    decimal: Annotated[
        str | None,
        Character(
            _("Decimal mark"),
            _("The other mark is read as a thousands separator."),
            options={"point": _("Point (1,234.5)"), "comma": _("Comma (1.234,5)")},
            characters=DECIMAL_MARKS,
        ),
    ] = None
    dates: Annotated[
        str | None,
        Choice(
            _("Date order"),
            _("How a date such as 03/04/2021 is read."),
            options={"day-first": _("Day first"), "month-first": _("Month first")},
        ),
    ] = None
    header: Annotated[
        int | None,
        Integer(
            _("Header row"),
            _("The row that holds the column names, counted from 1. Use 0 if there is none."),
            low=0,
            high=MOST_ROWS,
        ),
    ] = None
    footer: Annotated[
        int | None,
        Integer(
            _("Rows to skip at the end"),
            _("Notes or totals below the table. Empty rows do not count."),
            low=0,
            high=MOST_ROWS,
        ),
    ] = None
    missing: Annotated[
        tuple[str, ...],
        WordList(_("Missing codes"), _("Further values that mean “missing”, such as -200, -999.")),
    ] = ()
    keep: Annotated[
        tuple[str, ...],
        WordList(_("Not missing"), _("Words such as NA that are real values in this file.")),
    ] = ()
    as_written: Annotated[
        tuple[str, ...],
        WordList(_("Keep as written"), _("Names of columns that are not to be read as numbers or dates.")),
    ] = ()
    quotes: Annotated[
        bool, Flag(_("Quotes enclose cells"), _("Turn this off if quotation marks are part of the text."))
    ] = True

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> "ImportOptions":
        """From values or from typed strings."""
        for name in given:
            if name not in OPTIONS:
                names = listing(OPTIONS, most=len(OPTIONS))
                raise InputError(
                    _("There is no import option “{name}”. The options are {names}.", name=name, names=names)
                )
        return cls(**resolve(OPTIONS, given))


OPTIONS: dict[str, Parameter] = declared(ImportOptions)


@dataclass(frozen=True)
class Preview:
    """The start of a file under some options."""

    table: Table | None
    found: Mapping[str, Any]  # the values in effect, for the options that apply to this kind of file
    sheets: list[str]
    refusal: str = ""  # why there is no table
