"""Tables in a project file. Tables that share a column share its members too."""

from datetime import datetime
from typing import Any

from engine.data.limits import require_size
from engine.data.strings import PackedStrings
from engine.data.table import EPOCH, MOST_UNPACKED_LEVELS, ROLE_LABELS, TYPE_LABELS, Column, Table
from engine.errors import Fix, Notice
from engine.project.file.archive import ArchiveReader, ArchiveWriter, Damaged
from engine.project.file.values import need, need_settings, need_text, text_from_json, text_to_json, to_json

MOST_LISTED_LETTERS = 1000  # of a column's levels, in the JSON document
MOST_ROW_ID = 2**62
DATES = [(moment - EPOCH).total_seconds() for moment in (datetime.min, datetime.max.replace(microsecond=0))]


def _values_member(index: int, type: str) -> str:
    return f"columns/{index}/values.{'i32' if type in ('nominal', 'ordinal', 'text') else 'f64'}"


def _level_members(index: int) -> tuple[str, str]:
    return f"columns/{index}/levels.utf8", f"columns/{index}/offsets.i64"


def _ids_member(index: int) -> str:
    return f"tables/{index}/row_ids.i64"


class TableWriter:
    def __init__(self, archive: ArchiveWriter) -> None:
        self.tables: list[dict[str, Any]] = []
        self.columns: list[dict[str, Any]] = []
        self._archive = archive
        self._indices: dict[str, int] = {}  # by token

    def add(self, table: Table) -> int:
        if table.token not in self._indices:
            index = self._indices[table.token] = len(self.tables)
            self._archive.add(_ids_member(index), table.row_ids)
            self.tables.append(
                {
                    "name": text_to_json(table.name),
                    "columns": [self._column(column) for column in table.columns],
                    "next_row_id": int(table.next_row_id),
                    "notices": [_notice_to_json(notice) for notice in table.notices],
                }
            )
        return self._indices[table.token]

    def _column(self, column: Column) -> int:
        if column.token not in self._indices:
            index = self._indices[column.token] = len(self.columns)
            self._archive.add(_values_member(index, column.type), column.values)
            levels, listed = column.levels, None
            if isinstance(levels, tuple) and sum(map(len, levels)) <= MOST_LISTED_LETTERS:
                listed = [text_to_json(level) for level in levels]
            else:
                packed = levels if isinstance(levels, PackedStrings) else PackedStrings.of(levels)
                for member, array in zip(_level_members(index), (packed.data, packed.offsets), strict=True):
                    self._archive.add(member, array)
            self.columns.append(
                {
                    "name": text_to_json(column.name),
                    "type": column.type,
                    "role": column.role,
                    "levels": listed,
                }
            )
        return self._indices[column.token]


def read_tables(archive: ArchiveReader, document: dict[str, Any]) -> list[Table]:
    records = need(document, "columns", list)
    columns = [_read_column(archive, index, record) for index, record in enumerate(records)]
    tables = []
    for index, record in enumerate(need(document, "tables", list)):
        own = tuple(item_at(columns, position) for position in need(record, "columns", list))
        require_size(archive.length(_ids_member(index)), len(own))
        ids, next_id = archive.array(_ids_member(index)), need(record, "next_row_id", int)
        if any(len(column.values) != len(ids) for column in own):
            raise Damaged("columns of unequal length")
        if len({column.name for column in own}) < len(own):
            raise Damaged("columns of one name")
        if ids.min(initial=0) < 0 or not int(ids.max(initial=-1)) < next_id <= MOST_ROW_ID:
            raise Damaged("row ids")
        notices = tuple(map(_notice_from_json, need(record, "notices", list)))
        tables.append(Table(own, need_text(record, "name"), notices, ids, next_id))
    return tables


def item_at(items: list[Any], index: Any) -> Any:
    if type(index) is not int or not 0 <= index < len(items):
        raise Damaged("index")
    return items[index]


def _read_column(archive: ArchiveReader, index: int, record: Any) -> Column:
    type, role = need(record, "type", str), need(record, "role", str)
    if type not in TYPE_LABELS or role not in ROLE_LABELS:
        raise Damaged("column type or role")
    member, listed = _values_member(index, type), need(record, "levels", list, None)
    require_size(archive.length(member))
    levels = _read_levels(archive, index) if listed is None else tuple(map(text_from_json, listed))
    column = Column(need_text(record, "name"), type, archive.array(member), levels, role)
    # The kernels index by these codes without checking them.
    least, most = (-1, len(levels) - 1) if column.is_coded else DATES
    if not column.is_numeric and ((column.values < least) | (column.values > most)).any():
        raise Damaged(member)
    return column


def _read_levels(archive: ArchiveReader, index: int) -> PackedStrings | tuple[str, ...]:
    data, offsets = map(archive.array, _level_members(index))
    if len(offsets) == 0 or offsets[0] != 0 or offsets[-1] != len(data) or (offsets[1:] < offsets[:-1]).any():
        raise Damaged("offsets")
    str(data.data, "utf-8")  # raises unless it is valid
    if (data[offsets[offsets < len(data)]] >> 6 == 0b10).any():
        raise Damaged("an offset inside a character")
    levels = PackedStrings(data, offsets)
    return levels if len(levels) > MOST_UNPACKED_LEVELS else tuple(levels)


def _notice_to_json(notice: Notice) -> dict[str, Any]:
    fix = notice.fix and {"label": text_to_json(notice.fix.label), "changes": to_json(notice.fix.changes)}
    return {"text": text_to_json(notice.text), "warning": bool(notice.warning), "fix": fix}


def _notice_from_json(record: Any) -> Notice:
    fix = need(record, "fix", dict, None)
    return Notice(
        need_text(record, "text"),
        need(record, "warning", bool),
        None if fix is None else Fix(need_text(fix, "label"), need_settings(fix, "changes")),
    )
