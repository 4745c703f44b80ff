"""Which colour and shape each item of a mark gets."""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QColor

from engine.arrays import Floats, Ints
from engine.views.marks import Colour, Groups, Shades
from workbench.theme import Theme

# The groups differ in lightness as well as hue, and stay apart under simulated colour blindness.
_LIGHT = {
    "cluster": "#1b71d3 #f0a01e #c65192 #046742 #62c3ee #8b4f1c #b5d84e #3a3480 #e97f70 #516875",
    "class": "#6a3d9a #129f8a #cc4125 #c2b22c #1d5364 #ffaff0 #607725 #9d9bf0 #7d1d3f #c79769",
    "series": "#166ed0 #de6915 #1a9f7b #81358f #e4bb17 #64c5fc #8a4f1d #f280a9 #44546a #8db33c",
    "sequential": "#440154 #472d7b #3b528b #2c728e #21918c #28ae80 #5ec962 #addc30 #f5e11f",
    "diverging": "#1b549b #3f8bc0 #92c5de #d5e6f0 #f3f2f0 #fbdcc9 #f4a582 #d6604d #a81529",
    "heat": "#fff3d1 #fedf94 #febf5a #fd9a3f #f8692f #e0351f #b3122a #7a0a33 #45062e",
    "grey": "#ffffff #101010",
}
_DARK = {
    "cluster": "#4e9bf5 #f1a933 #ee71b4 #198b5c #a0e1fb #af6d31 #c0df5e #826fc7 #ffb6aa #86b0ce",
    "class": "#a176e3 #67d7ba #ea6448 #dcda59 #4095b8 #fcb9f5 #9fad2a #aab0fa #c24a78 #d1aa7e",
    "series": "#5aa4f5 #f08739 #49d8ae #a75db7 #f9db4f #a8e1fe #b8733a #f3a8d4 #8b97a7 #afd15e",
    "sequential": "#52308c #3f5499 #2c728e #21918c #28ae80 #5ec962 #addc30 #f5e11f",
    "diverging": "#9fd4ff #4f9fe6 #326aa3 #324760 #33373e #613c3a #a84a3e #e8704f #ffb48c",
    "heat": "#3a2438 #6e1f45 #a82438 #dc4227 #f8742f #fda23f #fecb6a #fff0bd",
    "grey": "#ffffff #101010",
}
SHAPES = ("circle", "triangle", "square", "diamond", "wedge", "plus", "star")
MOST_LOOKS = 30 * len(SHAPES)  # further groups repeat them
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
    listed, index = (_DARK if dark else _LIGHT)[palette].split(), index % MOST_LOOKS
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
    half = max(0.5, 1e-6 * abs(high))
    return (low, high) if high != low else (low - half, high + half)


def inks(colour: Colour, theme: Theme) -> Inks:
    if isinstance(colour, Groups):
        codes = np.maximum(np.asarray(colour.codes, np.int32), -1)
        codes += 1
        count = max(int(codes.max(initial=0)), len(colour.names))
        if count > MOST_LOOKS:
            codes = np.where(codes > 0, (codes - 1) % MOST_LOOKS + 1, 0)
        groups = range(-1, min(count, MOST_LOOKS))
        colours = tuple(group_colour(colour.palette, group, theme.is_dark) for group in groups)
        return Inks(colours, tuple(map(group_shape, groups)), codes)
    if isinstance(colour, Shades):
        low, high = shade_limits(colour)
        share = (np.clip(colour.values, min(low, high), max(low, high)) - float(low)) / (high - low)
        codes = np.fmax(share * (SHADE_COUNT - 1) + 1.5, 0).astype(np.int32)  # NaN gets code 0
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
