"""Real tables that ship with the program. Their full credits are in resources/samples/CREDITS.md."""

import csv
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

import resources
from engine.data.sources import source
from engine.data.table import Column, Table
from engine.text import _


def _stored(
    name: str,
    target: str = "",
    nominal: Sequence[str] = (),
    ordinal: Mapping[str, Sequence[str]] | None = None,
) -> Table:
    """A sample's file. The target is nominal, and columns that are not named hold numbers."""
    with (resources.ROOT / "samples" / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        heads, *rows = csv.reader(file)
    columns = []
    for head, cells in zip(heads, zip(*rows, strict=True), strict=True):
        strings = [cell or None for cell in cells]
        if ordinal and head in ordinal:
            columns.append(Column.of_strings(head, strings, type="ordinal", levels=ordinal[head]))
        elif head == target or head in nominal:
            columns.append(Column.of_strings(head, strings, "target" if head == target else "feature"))
        else:
            columns.append(Column.of_numbers(head, [float(cell or "nan") for cell in cells]))
    return Table(tuple(columns))


@source(_("Iris flowers"), "real", "Fisher (1936); UCI Machine Learning Repository; CC BY 4.0")
def iris() -> Table:
    return _stored("iris", "species")


@source(_("Wine cultivars"), "real", "Aeberhard, Forina (1991); UCI Machine Learning Repository; CC BY 4.0")
def wine() -> Table:
    return _stored("wine", "cultivar")


@source(_("Breast cancer"), "real", "Wolberg et al. (1995); UCI Machine Learning Repository; CC BY 4.0")
def breast_cancer() -> Table:
    return _stored("breast-cancer", "diagnosis")


@source(
    _("Handwritten digits"), "real", "Alpaydin, Kaynak (1998); UCI Machine Learning Repository; CC BY 4.0"
)
def digits() -> Table:
    return _stored("digits", "digit")


@source(_("Heart disease"), "real", "Janosi et al. (1988); UCI Machine Learning Repository; CC BY 4.0")
def heart() -> Table:
    nominal = ("sex", "chest pain", "high blood sugar", "resting ECG", "exercise angina", "thallium scan")
    return _stored("heart", "disease", nominal, {"ST slope": ("upsloping", "flat", "downsloping")})


@source(_("Palmer penguins"), "real", "Horst, Hill, Gorman (2020); Palmer Station LTER; CC0")
def penguins() -> Table:
    *measured, year = _stored("penguins", "species", ("island", "sex")).columns
    return Table((*measured, replace(year, type="interval", role="ignored")))


@source(_("Doctor visits"), "real", "RAND Health Insurance Experiment; public domain")
def doctor_visits() -> Table:
    return _stored("doctor-visits", "", ("deductible",), {"health": ("poor", "fair", "good", "excellent")})


@source(_("Strike durations"), "real", "Kennan (1985); US Bureau of Labor Statistics; public domain")
def strikes() -> Table:
    return _stored("strikes")


@source(_("Gene expression (simulated)"), "generated")
def gene_expression() -> Table:
    """Log fold changes of 60 genes, in four programmes, across 18 samples from three tissues."""
    random = np.random.default_rng(7)
    programmes = np.array([[2.0, -1.0, -1.0], [-1.2, 2.0, -0.6], [-0.8, -1.0, 2.0], [1.0, 1.2, -2.0]])
    programme = random.permutation(np.repeat(np.arange(4), [18, 16, 14, 12]))
    tissue = random.permutation(np.repeat(np.arange(3), 6))
    strength = random.uniform(0.6, 1.3, (len(programme), 1))
    levels = programmes[programme][:, tissue] * strength + random.normal(
        0, 0.5, (len(programme), len(tissue))
    )
    names = [f"{'XYZ'[each]}{np.count_nonzero(tissue[: at + 1] == each)}" for at, each in enumerate(tissue)]
    return Table(
        (
            Column.of_strings("gene", [f"G{row + 1:02}" for row in range(len(programme))], "label"),
            *(
                Column(name, "interval", values.round(2))
                for name, values in zip(names, levels.T, strict=True)
            ),
            Column("programme", "nominal", programme, ("P1", "P2", "P3", "P4"), "target"),
        )
    )
