"""Weka's ARFF files."""

import re
from dataclasses import replace

import arff

from engine.data.limits import require_size
from engine.data.readers.grid import Cells
from engine.data.readers.reading import Reading
from engine.data.readers.roles import CLASS
from engine.data.readers.tables import distinct_names
from engine.data.readers.typed import Typist, Untyped
from engine.data.table import Column
from engine.errors import InputError
from engine.text import _

START = re.compile(rb"(?:\s*%[^\n]*\n)*\s*@relation\s", re.I)
ATTRIBUTE = r"""^(\s*@attribute\s+(?:'[^'\n]*'|"[^"\n]*"|[^\s{]+))\s*"""


def arff_columns(text: str, reading: Reading) -> list[Column]:
    # The library cuts 1.7 to 1 in an integer column, and knows neither dates nor ranges.
    head, *body = re.split(r"(?im)^(?=[ \t]*@data)", text, maxsplit=1)
    head = re.sub(rf"(?im){ATTRIBUTE}(?<=\s)(?:integer|real|numeric)\b.*$", r"\1 numeric", head)
    head, dates = re.subn(rf"(?im){ATTRIBUTE}(?<=\s)date\b.*$", r"\1 string", head)
    head = re.sub(rf"(?im){ATTRIBUTE}(?=\{{)", r"\1 ", head).replace("\t", " ")
    require_size(text.count("\n"), head.lower().count("@attribute"))
    try:
        content = arff.loads("".join([head, *body]))
    except (arff.ArffException, ValueError) as error:
        raise InputError(_("This is not a valid ARFF file: {reason}", reason=str(error))) from None
    heads, types = zip(*content["attributes"], strict=True)
    names = distinct_names(heads, reading)
    values = list(zip(*content["data"], strict=True)) or [()] * len(names)
    untyped = [
        Untyped(name, Cells.of_values(cells), is_coded=type == "STRING" and not dates)
        for name, type, cells in zip(names, types, values, strict=True)
        if not isinstance(type, list)
    ]
    typed = iter(Typist(reading).columns(untyped))
    absent = reading.options.missing
    columns = [
        Column.of_strings(
            name,
            [None if cell in absent else cell for cell in cells],
            levels=[level for level in dict.fromkeys(type) if level not in absent and level is not None],
        )
        if isinstance(type, list)
        else next(typed)
        for name, type, cells in zip(names, types, values, strict=True)
    ]
    if (
        columns[-1].is_categorical
        and isinstance(types[-1], list)
        and not any(map(CLASS.fullmatch, names[:-1]))
    ):
        columns[-1] = replace(columns[-1], role="target")  # Weka's convention
    return columns
