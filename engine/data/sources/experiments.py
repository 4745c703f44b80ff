"""Small made-up studies for the lectures on data, estimation and testing."""

from statistics import NormalDist
from typing import Annotated

import numpy as np
from numpy.random import default_rng

from engine.data.sources import source
from engine.data.sources.shapes import Size
from engine.data.table import Column, Table
from engine.runtime.parameters import Number, Seed
from engine.text import _

Benefit = Annotated[
    float,
    Number(
        _("Effect of the drug"), _("Hours of sleep that the drug truly adds."), low=0, high=3, maximum=100
    ),
]
BASKETS = {
    "Ana": "bread milk butter eggs",
    "Bo": "bread milk eggs apples",
    "Chen": "bread milk butter jam",
    "Dev": "rice tofu tea",
    "Eva": "rice tofu tea eggs",
    "Femi": "beer crisps",
    "Gus": "beer crisps bread",
    "Hana": "apples jam",
}


@source(_("Weather diary"), "textbook")
def weather_diary() -> Table:
    """A column of each attribute type. The temperature's quartiles are 10 and 20 degrees."""
    days, random = 61, default_rng(0)
    temperature = [round(NormalDist(15, 7.4).inv_cdf((day + 0.5) / days)) for day in range(days)]
    wind = random.choice(4, days, p=[0.15, 0.2, 0.2, 0.45])
    cloud = random.choice(4, days, p=[0.4, 0.25, 0.2, 0.15])
    return Table(
        (
            Column("temperature (°C)", "interval", random.permutation(temperature)),
            Column("wind speed (km/h)", "ratio", random.gamma(4, 4, days).round()),
            Column("sky", "ordinal", cloud, ("clear", "fair", "cloudy", "overcast")),
            Column("wind from", "nominal", wind, ("east", "north", "south", "west")),
        )
    )


@source(_("Shopping baskets"), "textbook")
def baskets() -> Table:
    bought = [basket.split() for basket in BASKETS.values()]
    items = dict.fromkeys(item for basket in bought for item in basket)
    columns = [Column.of_numbers(item, [item in basket for basket in bought]) for item in items]
    return Table((Column.of_strings("shopper", BASKETS, "label"), *columns))


@source(_("Six experiments"))
def experiments(*, size: Size = 40, seed: Seed = 0) -> Table:
    """A column from each of the normal, exponential, uniform, Poisson, binomial and Bernoulli laws."""
    # A stream for each column, so that a larger table begins with the smaller one.
    streams = default_rng(seed).spawn(6)
    return Table(
        (
            Column.of_numbers("height (cm)", streams[0].normal(170, 8, size).round(1)),
            Column.of_numbers("wait (minutes)", streams[1].exponential(5, size).round(2)),
            Column.of_numbers("spinner angle", streams[2].uniform(0, 360, size).round(1)),
            Column.of_numbers("calls per hour", streams[3].poisson(9, size)),
            Column.of_numbers("seeds grown of 10", streams[4].binomial(10, 0.6, size)),
            Column("coin", "nominal", streams[5].binomial(1, 0.7, size), ("tails", "heads")),
        )
    )


@source(_("Sleep trial"))
def sleep_trial(*, size: Size = 40, effect: Benefit = 1.0, seed: Seed = 0) -> Table:
    """Hours of sleep above the usual, before and after a drug or a placebo."""
    random = default_rng(seed)
    treated = np.arange(size) % 2 == 0
    before = random.normal(0, 1.3, size)
    after = before + effect * treated + random.normal(0, 0.6, size)
    return Table(
        (
            Column("extra sleep after", "interval", after.round(2)),
            Column("extra sleep before", "interval", before.round(2)),
            Column("rested", "nominal", after > 0, ("no", "yes")),
            Column("clinic", "nominal", np.arange(size) % 3, ("A", "B", "C")),
            Column("treatment", "nominal", ~treated, ("drug", "placebo"), "target"),
        )
    )
