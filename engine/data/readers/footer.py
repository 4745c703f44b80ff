"""The notes and totals below a table."""

from itertools import takewhile

from engine.arrays import Ints
from engine.data.readers.reading import Reading, quoted_list
from engine.data.readers.survey import NOTE, Survey
from engine.data.spelling import TOTAL
from engine.errors import Fix
from engine.text import _

MOST_NOTE_ROWS = 40


def without_footer(survey: Survey, rows: Ints, reading: Reading) -> Ints:
    count = reading.options.footer
    if count is None:
        count = (
            0
            if reading.head_only and len(rows) > 500
            else _note_count(survey, rows[-MOST_NOTE_ROWS:].tolist())
        )
        if count:
            reading.warn(
                _(
                    "Rows below the table were skipped as notes or totals: {rows}.",
                    rows=quoted_list([survey.line(row) for row in rows[-count:].tolist()], most=2),
                ),
                Fix(_("Keep those rows"), {"footer": 0}),
            )
    reading.found["footer"] = count
    return rows[: max(len(rows) - count, 0)]


def _note_count(survey: Survey, rows: list[int]) -> int:
    def is_after_gap(row: int) -> bool:
        return not survey.grid.filled[row - 1]

    def is_thin(row: int) -> bool:
        if not survey.is_wide(row):
            return survey.shape(row).values == 0
        is_marked = bool(NOTE.match(survey.first_text(row)))
        return (survey.is_all_words(row) and (is_marked or is_after_gap(row))) or survey.shape(
            row
        ).outside > 1

    def is_note(row: int) -> bool:
        text, is_cut_short = survey.first_text(row), survey.grid.lengths[row] < survey.usual
        return bool(survey.shape(row).words or NOTE.match(text) or (is_cut_short and " " in text))

    end = len(rows)
    for at in range(len(rows) - 1, 0, -1):  # all that follows a gap, if none of it is a full row of data
        if survey.is_data(rows[at]) or (survey.is_wide(rows[at]) and not survey.valued):
            break
        if is_after_gap(rows[at]):
            end = at
    thin = list(takewhile(is_thin, rows[end - 1 : 0 : -1]))
    if any(map(is_note, thin)):
        end -= len(thin)
    while end > 2 and survey.usual > 1 and _is_total(survey, rows[end - 1]):
        end -= 1
    return len(rows) - end


def _is_total(survey: Survey, row: int) -> bool:
    text = survey.first_text(row)
    cells = survey.grid.columns[survey.row(row).index(text)]
    return (
        bool(TOTAL.fullmatch(text)) and survey.shape(row).values > 0 and cells.counts[cells.codes[row]] == 1
    )
