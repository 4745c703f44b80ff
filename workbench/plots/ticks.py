"""Where an axis has its ticks, and what they say."""

import math
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from engine.views import Axis, figure
from workbench.language import tr
from workbench.plots.frame import Scale, flatten

DAY = 86_400
LAST_DATE = 2.5e11  # seconds; about the year 9900
_DATE_STEPS = [
    (unit, count, seconds * count)
    for unit, seconds, counts in [
        ("s", 1, (1, 5, 15, 30)),
        ("m", 60, (1, 5, 15, 30, 60, 180, 360, 720)),
        ("D", DAY, (1, 2, 7, 14)),
        ("M", 30.44 * DAY, (1, 3, 6)),
        ("Y", 365.25 * DAY, (1, 2, 5, 10, 20, 50, 100, 500, 2000)),
    ]
    for count in counts
]
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class Tick(NamedTuple):
    pixel: float
    text: str


def ticks(scale: Scale, room: Callable[[str], float], spacing: float) -> list[Tick]:
    """Round values about `spacing` pixels apart, or further if their texts need more `room`."""
    axis = scale.axis
    choose = _dates if axis.dates else _powers if axis.log else _numbers
    for _attempt in range(8):
        flat, texts = choose(scale, (scale.high - scale.low) * spacing / max(scale.length, 1.0))
        pixels = scale.pixels(np.array(flat, float)).tolist()
        gap = min((abs(one - other) for one, other in pairwise(pixels)), default=math.inf)
        if gap >= max(map(room, texts), default=0.0):
            break
        spacing *= 1.4
    return list(map(Tick, pixels, texts))


def named_ticks(scale: Scale, spacing: float) -> list[Tick]:
    """The names in view, thinned until they are `spacing` pixels apart."""
    names = scale.axis.names if scale.axis.names is not None else ()
    pixels, shown = _name_pixels(scale)
    shown = shown[np.argsort(pixels[shown], kind="stable")]
    ordered, chosen, at = pixels[shown], [], 0
    while at < len(shown):
        chosen.append(Tick(float(ordered[at]), tr(names[shown[at]])))
        at = int(np.searchsorted(ordered, ordered[at] + spacing, "right"))
    return chosen


def names_in_view(scale: Scale) -> int:
    return len(_name_pixels(scale)[1])


def _name_pixels(scale: Scale) -> tuple[np.ndarray, np.ndarray]:
    """Where each name is, and which of them are in view."""
    pixels = scale.pixels(name_positions(scale.axis))
    low, high = sorted((scale.start, scale.stop))
    return pixels, np.flatnonzero((pixels >= low - 0.5) & (pixels <= high + 0.5))


def name_positions(axis: Axis) -> np.ndarray:
    count = len(axis.names) if axis.names is not None else 0
    return flatten(axis, np.arange(count) if axis.positions is None else axis.positions)[:count]


def value_text(axis: Axis, value: float) -> str:
    """A position on the axis as the user reads it."""
    if axis.names is not None and len(axis.names):
        return tr(axis.names[int(np.argmin(np.abs(name_positions(axis) - flatten(axis, value))))])
    if axis.dates and abs(value) < LAST_DATE:
        return str(np.datetime64(round(value), "s")).replace("T", " ").removesuffix(" 00:00:00")
    return figure(value)


def _round_values(low: float, high: float, least: float, integer: bool) -> tuple[list[float], list[str]]:
    power = 10.0 ** math.floor(math.log10(least))
    steps = [power * factor for factor in (0.2, 0.5, 1, 2, 5, 10)]
    fitting = next(index for index, step in enumerate(steps) if step >= least * 0.999)
    for step in steps[fitting::-1]:  # finer, until there are two ticks to read a scale from
        step = max(step, 1.0) if integer else step
        values = [step * n for n in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]
        if len(values) >= 2:
            break
    largest, last_digit = max(abs(low), abs(high)), math.floor(math.log10(step) + 1e-9)
    if largest >= 1e7 or largest < 1e-4:
        digits = max(math.floor(math.log10(largest)) - last_digit + 1, 1)
        return values, [_scientific(value, digits) for value in values]
    form = f"{',' if largest >= 1e4 else ''}.{max(-last_digit, 0)}f"
    return values, [format(value, form).replace("-", "−") for value in values]


def _scientific(value: float, digits: int) -> str:
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    mantissa = mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa
    return f"{mantissa}e{int(exponent)}".replace("-", "−") if value else "0"


def _numbers(scale: Scale, least: float) -> tuple[list[float], list[str]]:
    return _round_values(scale.low, scale.high, least, scale.axis.integer)


def _powers(scale: Scale, least: float) -> tuple[list[float], list[str]]:
    low, high = max(scale.low, -300), min(scale.high, 300)
    if low >= high:
        return [], []
    if high - low < 0.8:
        step = (10**high - 10**low) * least / (high - low)
        values, texts = _round_values(10**low, 10**high, step, scale.axis.integer)
        return [math.log10(max(value, 1e-300)) for value in values], texts
    factors = (1, 2, 5) if least < 0.4 or high - low < 1.5 else (1, 3) if least < 0.6 else (1,)
    if high - low > 3 and (low <= -4.5 or high >= 5):  # multiples of a written power are hard to scan
        factors = (1,)
    stride = max(math.ceil(least - 0.2), 1)
    pairs = [
        (factor, power)
        for power in range(math.floor(low / stride) * stride, math.ceil(high) + 1, stride)
        for factor in factors
        if low - 1e-9 <= power + math.log10(factor) <= high + 1e-9 and (power >= 0 or not scale.axis.integer)
    ]
    plain = all(-4 <= power <= 4 for _factor, power in pairs)
    texts = [
        f"{factor * 10.0**power:,g}"
        if plain
        else f"{factor}×10{str(power).translate(_RAISED)}".removeprefix("1×")
        for factor, power in pairs
    ]
    return [power + math.log10(factor) for factor, power in pairs], texts


def _dates(scale: Scale, least: float) -> tuple[list[float], list[str]]:
    if max(abs(scale.low), abs(scale.high)) > LAST_DATE:
        return _numbers(scale, least)
    unit, count, _seconds = next((step for step in _DATE_STEPS if step[2] >= least), _DATE_STEPS[-1])
    kind, shift = f"datetime64[{unit}]", 1970 * (unit == "Y")
    first, last = (
        np.array([scale.low, scale.high], "int64").astype("datetime64[s]").astype(kind).astype("int64")
    )
    moments = (np.arange((first + shift) // count * count, last + shift + 1, count) - shift).astype(kind)
    seconds = moments.astype("datetime64[s]").astype(float)
    inside = (seconds >= scale.low) & (seconds <= scale.high)
    texts = []
    for moment in moments[inside]:
        date, _t, time = str(moment).partition("T")
        texts.append(time if time.strip("0:") else date)
    return seconds[inside].tolist(), texts
