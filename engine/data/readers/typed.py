"""From columns of cells to typed columns, saying each thing that was reinterpreted on the way."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.data.readers.grid import Cells
from engine.data.readers.reading import Reading, quoted, quoted_list
from engine.data.readers.remarks import make_remark
from engine.data.readers.roles import coded_column
from engine.data.readers.values import Values, read_values
from engine.data.readers.wrapping import unwrapped
from engine.data.spelling import DATE_NAME, MISSING, SHORT_YEAR, ZONED, read_number
from engine.data.table import Column
from engine.errors import Fix, InputError
from engine.runtime.reporting import checkpoint
from engine.text import _, listing

OPTION_OF = {"number": "decimal", "date": "dates"}
READINGS = {"number": ("point", "comma"), "date": ("day-first", "month-first")}
MOST_ODD_COLUMNS = 5
MOST_ODD_CELLS = 3
COMPACT_DATE = re.compile(r"((?:18|19|20)\d\d)(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])")


@dataclass(frozen=True)
class Untyped:
    name: str
    cells: Cells
    written: Callable[[], Cells] | None = None  # as the file spells them, where numbers were parsed early
    early_decimal: str = ""
    is_coded: bool = False  # the file says that it holds categories or text


class Typist:
    """Types all the columns of one table, so that clear columns can settle ambiguous ones."""

    def __init__(self, reading: Reading) -> None:
        self.reading, self.options = reading, reading.options
        self.missing_numbers = [number for code in self.options.missing for number in self._numbers_of(code)]
        self.missing_spellings: set[str] = set()
        # These could be categories, unless they also stand among numbers.
        self.missing_words: set[str] = set()
        self.missing_values: set[str] = set()
        self.names_by: dict[tuple[str, str], list[str]] = defaultdict(list)  # by remark and its detail
        self.examples: dict[tuple[str, str], str] = {}
        self.odd_columns: list[str] = []
        self.usual: dict[str, int] = {}

    def columns(self, untyped: Sequence[Untyped]) -> list[Column]:
        names = [each.name for each in untyped]
        if absent := [name for name in self.options.as_written if name not in names]:
            raise InputError(
                _(
                    "There is no column “{name}”. The columns are {names}.",
                    name=absent[0],
                    names=listing(names),
                )
            )
        untyped = [
            each if each.name in self.options.as_written else self._respelled(each) for each in untyped
        ]
        found = []
        for at, each in enumerate(untyped):
            checkpoint(0.8 + 0.2 * at / len(untyped))
            is_coded = each.is_coded or each.name in self.options.as_written
            found.append(None if is_coded else read_values(self._without_codes(each.cells)))
        for kind in READINGS:
            self._settle(kind, [each for each in found if each and each.kind == kind and each.fits])
        columns = [self._column(each, values) for each, values in zip(untyped, found, strict=True)]
        self._report()
        return columns

    def _respelled(self, untyped: Untyped) -> Untyped:
        name, cells = untyped.name, untyped.cells
        if (strings := unwrapped(cells.strings)) != cells.strings:
            self._note("wrapped", "", name, next(text for text in cells.strings if text[0] in "'="))
            cells = Cells.joined([replace(cells, strings=strings)])
        if DATE_NAME.search(name) and not untyped.is_coded and not (cells.numbers < 1e7).any():
            dates = cells.as_strings()
            present = [text for text in dates.strings if text not in MISSING]
            if present and all(map(COMPACT_DATE.fullmatch, present)):
                self._note("compact", "", name, present[0])
                cells = replace(
                    dates, strings=[COMPACT_DATE.sub(r"\1-\2-\3", text) for text in dates.strings]
                )
        return replace(untyped, cells=cells)

    def _numbers_of(self, code: str) -> list[float]:
        point, comma, _unit = read_number(code)
        return [number for number in (point, comma) if number == number][:1]

    def _without_codes(self, cells: Cells) -> Cells:
        codes = set(self.options.missing)
        return cells.only(np.array([text not in codes for text in cells.strings], bool)) if codes else cells

    def _settle(self, kind: str, columns: Sequence[Values]) -> None:
        """Choose the reading for columns that fit both."""
        votes = sum((each.votes for each in columns), np.zeros(2, int))
        is_european = kind == "number" and self.reading.found.get("separator") == "semicolon"
        has_commas = is_european and any("," in text for each in columns for text in each.cells.strings[:50])
        given = getattr(self.options, OPTION_OF[kind])
        self.usual[kind] = (
            READINGS[kind].index(given) if given else int(votes.argmax()) if votes.any() else int(has_commas)
        )
        if columns and (kind == "number" or given or any(each.is_ambiguous.any() for each in columns)):
            self.reading.found[OPTION_OF[kind]] = READINGS[kind][self.usual[kind]]

    def _reading_of(self, values: Values) -> int:
        is_own = values.votes.any() and not getattr(self.options, OPTION_OF[values.kind])
        return int(values.votes.argmax()) if is_own else self.usual[values.kind]

    def _column(self, untyped: Untyped, values: Values | None) -> Column:
        name, cells = untyped.name, untyped.cells
        if values and values.fits:
            is_misparsed = READINGS["number"][self._reading_of(values)] != untyped.early_decimal
            if untyped.written and cells.number_count and is_misparsed and values.kind == "number":
                respelled = replace(untyped, cells=untyped.written(), written=None)
                return self._column(respelled, read_values(self._without_codes(respelled.cells)))
            return self._valued(name, values)
        cells = untyped.written() if untyped.written and cells.number_count else cells.as_strings()
        cells = self._without_missing(name, self._without_codes(cells))
        if not cells.strings and not untyped.is_coded:
            return Column.of_numbers(name, np.full(len(cells), np.nan))
        if values and values.read_count > values.odd_count > 0:
            self._note(
                "words",
                "",
                name,
                values.cells.strings[int(values.is_odd.argmax())] if values.is_odd.any() else "",
            )
        return coded_column(name, cells)

    def _without_missing(self, name: str, cells: Cells) -> Cells:
        marks = MISSING.intersection(cells.strings).difference(self.options.keep)
        if (
            "NA" in marks
            and len(cells.strings) > 3
            and all(re.fullmatch("[A-Z]{2}", each) for each in cells.strings)
        ):
            marks -= {"NA"}  # Namibia, or North America
            self._note("code", "", name)
        if not marks:
            return cells
        self.missing_spellings |= marks
        self.missing_words |= {mark for mark in marks if mark.isalpha()}
        return cells.only(np.array([text not in marks for text in cells.strings]))

    def _valued(self, name: str, values: Values) -> Column:
        reading, strings = self._reading_of(values), values.cells.strings
        numbers = values.under(reading, final=True)
        self.missing_values |= {strings[at] for at in np.flatnonzero(values.is_unread & ~values.is_odd)}
        if values.odd_count:
            self._point_out_odd(name, values)
        choice = READINGS[values.kind][reading]
        if (
            values.is_ambiguous.any()
            and not values.votes.any()
            and not getattr(self.options, OPTION_OF[values.kind])
        ):
            example = strings[int(values.is_ambiguous.argmax())]
            is_plain = (
                choice == "point"
                and "," not in example
                and self.reading.found.get("separator") != "semicolon"
            )
            if not is_plain:
                self._note("ambiguous", choice, name, example)
        if values.votes[1 - reading]:
            self._note(
                "mixed",
                values.kind,
                name,
                strings[int((np.isnan(values.readings[:, reading]) & ~values.is_unread).argmax())],
            )
        if values.unit:
            self._note("partly" if values.lacks_unit else "unit", values.unit, name)
        if values.kind == "date":
            if ZONED.search(strings[0]):
                self._note("zone", "", name)
            column = Column(name, "datetime", numbers)
            row = int(column.missing.argmin())
            if SHORT_YEAR.match(written := values.cells.text(row)):
                self._note("century", "", name, f"{written} → {column.text(row)}")
            return column
        return Column.of_numbers(name, self.without_missing_numbers(numbers))

    def without_missing_numbers(self, numbers: np.ndarray) -> np.ndarray:
        return (
            np.where(np.isin(numbers, self.missing_numbers), np.nan, numbers)
            if self.missing_numbers
            else numbers
        )

    def _point_out_odd(self, name: str, values: Values) -> None:
        self.odd_columns.append(name)
        if len(self.odd_columns) > MOST_ODD_COLUMNS:
            return
        cells = values.cells
        rows = np.flatnonzero(
            np.append(values.is_odd, False)[cells.codes] | (values.kind == "date") & ~np.isnan(cells.numbers)
        )
        shown = [
            _("{value} in row {row}", value=quoted(cells.text(row)), row=row + 1)
            for row in rows[:MOST_ODD_CELLS].tolist()
        ]
        self.reading.warn(
            _(
                "In “{name}”, these are not {kind} and count as missing: {cells}.",
                name=name,
                kind=_("numbers") if values.kind == "number" else _("dates"),
                cells=listing(shown + [""] * (len(rows) - len(shown)), MOST_ODD_CELLS),
            ),
            Fix(_("Keep “{name}” as written", name=name), {"as_written": [*self.options.as_written, name]}),
        )

    def _note(self, remark: str, detail: str, name: str, example: str = "") -> None:
        self.names_by[remark, detail].append(name)
        self.examples.setdefault((remark, detail), example)

    def _report(self) -> None:
        reading = self.reading
        if others := self.odd_columns[MOST_ODD_COLUMNS:]:
            reading.warn(
                _("Cells that could not be read also count as missing in {names}.", names=quoted_list(others))
            )
        for (remark, detail), names in self.names_by.items():
            make_remark(reading, remark, detail, names, self.examples[remark, detail])
        if spellings := [*self.options.missing, *sorted(self.missing_spellings | self.missing_values)]:
            words = sorted(self.missing_words - self.missing_values)
            keep = Fix(
                _("Keep {values} as a category", values=quoted_list(words)),
                {"keep": [*self.options.keep, *words]},
            )
            reading.inform(
                _("Read as missing: {values}.", values=quoted_list(spellings, 8)), keep if words else None
            )
