"""Ranked lists side by side: under each heading, lines of text with a bar behind each."""

import math
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from engine.arrays import Floats, Ints
from engine.views.marks import Bars, Colour, Groups, Labels, Members, Values
from engine.views.plot import Axis, Plot

WIDTH = 0.95  # of a list, which leaves a gutter to the next


@dataclass(frozen=True)
class Ranked:
    heading: str
    texts: Sequence[str]
    lengths: Floats  # of the bars, from 0 to 1
    rows: Sequence[Ints]  # the table positions behind each line
    heading_rows: Ints


def shortened(text: str, width: int) -> str:
    """A text on one line, cut to the width of so many Latin letters. A Chinese character takes two."""
    line = " ".join(text[: 4 * width].split())
    widths = accumulate(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in line)
    fits = sum(total <= width for total in widths)
    return line if fits == len(line) and len(text) <= 4 * width else line[: fits - 1].rstrip() + "…"


def members_of(groups: Sequence[Ints]) -> Members:
    bounds = np.cumsum([0, *map(len, groups)])
    return Members(np.concatenate([np.empty(0, np.int64), *groups]), bounds[:-1], bounds[1:])


def ranked_lists(
    title: str,
    lists: Sequence[Ranked],
    lines: int,
    colour: Colour | None = None,
    *,
    across: int | None = None,
    scale: float = 1.0,
    sentences: bool = False,
    details: Mapping[str, Values] | None = None,
    caption: str = "",
) -> Plot:
    """Each list has room for `lines`. `colour` and `details` run over all lines; by default a hue a list.

    A line that is too wide is set in smaller type, but `sentences` are cut short.
    """
    across = across or len(lists)
    pitch = lines + 1.5
    lefts, tops = np.arange(len(lists)) % across, np.arange(len(lists)) // across * pitch
    owner = np.repeat(np.arange(len(lists)), [len(each.texts) for each in lists])
    x = lefts[owner].astype(float)
    y = tops[owner] + np.concatenate([np.arange(len(each.texts)) for each in lists]) + 1
    lengths = np.concatenate([each.lengths for each in lists]).clip(0, 1)
    rows = members_of([group for each in lists for group in each.rows])
    heading_rows = members_of([each.heading_rows for each in lists])
    paint = colour or Groups(owner, palette="cluster")
    texts, headings = [text for each in lists for text in each.texts], [each.heading for each in lists]
    hover = details or {}
    marks = [
        # The whole line takes a click, however short its bar.
        Bars(x, x + WIDTH, y - 0.44, y + 0.44, colour="faint", opacity=0.3, rows=rows, details=hover),
        Bars(x, x + WIDTH * lengths, y - 0.44, y + 0.44, colour=paint, opacity=0.4, rows=rows, details=hover),
        Labels(lefts, tops, headings, anchor="right", bold=True, room=(WIDTH, 1), rows=heading_rows),
        Labels(x, y, texts, anchor="right", scale=scale, room=(WIDTH - 0.02, 1), elide=sentences),
    ]
    height = math.ceil(len(lists) / across) * pitch
    return Plot(
        title,
        Axis(limits=(0, across - 1 + WIDTH), hidden=True),
        Axis(limits=(-0.6, height - 0.9), hidden=True, reverse=True),
        marks,
        caption=caption,
    )
