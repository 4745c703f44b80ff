"""Which colour and shape each item of a mark gets."""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QColor

from engine.arrays import Floats, Ints
from engine.views.marks import Colour, Groups, Shades
from workbench.theme import Theme

# Neighbours in each list differ in lightness as well as hue, so they survive colour blindness.
_LIGHT = {
    "cluster": "#1f6fd0 #f0a01e #d9609f #17704a #62c3ee #8a4f1d #a4c639 #3a3480 #f08f7f #5f7d8c",
    "class": "#6a3d9a #2fb5a3 #cc4125 #c9b52e #1d4f5e #ee93c0 #6b7a1e #9d9bf0 #7d1d3f #c79a6b",
    "series": "#1f6fd0 #e06a14 #1a9e7c #8a3f9e #d4ae12 #56b4e9 #8a4f1d #e27bb1 #44546a #8db33a",
    "sequential": "#440154 #472d7b #3b528b #2c728e #21918c #28ae80 #5ec962 #addc30 #f5e11f",
    "diverging": "#1b549b #3f8bc0 #92c5de #d5e6f0 #f3f2f0 #fbdcc9 #f4a582 #d6604d #a81529",
    "heat": "#fff3d1 #fedf94 #febf5a #fd9a3f #f8692f #e0351f #b3122a #7a0a33 #45062e",
    "grey": "#ffffff #101010",
}
_DARK = {
    "cluster": "#4c97f0 #f7b03c #e56fae #2f9e6e #a0e0fa #b8733a #c0de5c #8a7fe0 #f7a99c #8aa5b3",
    "class": "#a274e0 #5fdcc8 #ee6547 #e6d455 #3f8ea6 #f7b3d5 #8fa335 #c0befa #c9527c #d4ac80",
    "series": "#5aa5f5 #f58a3c #3cc7a0 #b870cc #ecd04a #a0dcfa #b8733a #f0a0c8 #8f9fb5 #aed05c",
    "sequential": "#52308c #3f5499 #2c728e #21918c #28ae80 #5ec962 #addc30 #f5e11f",
    "diverging": "#9fd4ff #4f9fe6 #326aa3 #324760 #33373e #613c3a #a84a3e #e8704f #ffb48c",
    "heat": "#3a2438 #6e1f45 #a82438 #dc4227 #f8742f #fda23f #fecb6a #fff0bd",
    "grey": "#171b22 #f4f4f4",
}
SHAPES = ("circle", "triangle", "square", "diamond", "wedge", "plus", "star")
SHADE_COUNT = 255
GOLDEN_TURN = 0.381966


class Inks(NamedTuple):
    """Item i is drawn in `colours[codes[i]]`, an ARGB number. Without codes all share the one colour."""

    colours: tuple[int, ...]
    shapes: tuple[str, ...]
    codes: Ints | None = None


@lru_cache(maxsize=4096)
def group_colour(palette: str, index: int, dark: bool) -> int:
    if index < 0:
        return QColor("#737d8c" if dark else "#a6adb8").rgba()
    listed = (_DARK if dark else _LIGHT)[palette].split()
    if index < len(listed):
        return QColor(listed[index]).rgba()
    turn = (QColor(listed[0]).hueF() + index * GOLDEN_TURN) % 1
    return QColor.fromHslF(turn, 0.6, (0.36, 0.5, 0.64)[index % 3] + 0.1 * dark).rgba()


def group_shape(index: int) -> str:
    return SHAPES[max(index, 0) % len(SHAPES)]


@cache
def scheme_colours(scheme: str, dark: bool = False) -> tuple[int, ...]:
    """From low to high."""
    stops = np.array([QColor(name).getRgb() for name in (_DARK if dark else _LIGHT)[scheme].split()])
    at = np.linspace(0, len(stops) - 1, SHADE_COUNT)
    red, green, blue = (np.interp(at, range(len(stops)), stops[:, part]).astype(int) for part in range(3))
    return tuple((0xFF000000 | red << 16 | green << 8 | blue).tolist())


def shade_limits(shades: Shades) -> tuple[float, float]:
    if shades.limits is not None:
        low, high = shades.limits
    else:
        values = np.asarray(shades.values, float)
        finite = values[np.isfinite(values)]
        low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 1.0)
        if shades.scheme == "diverging":
            high = max(-low, high)
            low = -high
    return (low, high) if high != low else (low - 0.5, high + 0.5)


def inks(colour: Colour, theme: Theme) -> Inks:
    if isinstance(colour, Groups):
        codes = np.maximum(np.asarray(colour.codes, np.int32), -1) + 1
        groups = range(-1, max(int(codes.max(initial=0)), len(colour.names)))
        colours = tuple(group_colour(colour.palette, group, theme.is_dark) for group in groups)
        return Inks(colours, tuple(map(group_shape, groups)), codes)
    if isinstance(colour, Shades):
        low, high = shade_limits(colour)
        share = (np.asarray(colour.values, float) - low) / (high - low)
        codes = np.nan_to_num(np.clip(share, 0, 1) * (SHADE_COUNT - 1) + 1.5).astype(np.int32)
        return Inks(
            (0, *scheme_colours(colour.scheme, theme.is_dark)), ("circle",) * (SHADE_COUNT + 1), codes
        )
    palette, is_hue, index = colour.partition(":")
    if is_hue:
        return Inks((group_colour(palette, int(index), theme.is_dark),), (group_shape(int(index)),))
    return Inks((QColor(getattr(theme, colour)).rgba(),), ("circle",))


def faded(argb: Ints, opacity: float | Floats) -> Ints:
    """Opaque or blank ARGB numbers, made partly transparent."""
    return argb & ((np.clip(opacity, 0, 1) * 255).astype(np.uint32) << 24 | 0xFFFFFF)


def lightness(argb: Ints) -> Floats:
    """From 0 for black to 1 for white."""
    return (0.27 * (argb >> 16 & 255) + 0.63 * (argb >> 8 & 255) + 0.1 * (argb & 255)) / 255


def tint(colour: int | str, opacity: float = 1.0) -> QColor:
    """An ARGB number or a #name, made partly transparent."""
    result = QColor(colour) if isinstance(colour, str) else QColor.fromRgba(colour)
    result.setAlphaF(result.alphaF() * min(max(opacity, 0.0), 1.0))
    return result
