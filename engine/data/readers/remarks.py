"""What the user is told about cells that were reinterpreted, with the way to read them otherwise."""

from engine.data.readers.reading import Reading, quoted, quoted_list
from engine.errors import Fix
from engine.text import _


def make_remark(reading: Reading, remark: str, detail: str, columns: list[str], cell: str) -> None:
    names, example = quoted_list(columns), quoted(cell)
    as_written = Fix(_("Keep them as written"), {"as_written": [*reading.options.as_written, *columns]})
    match remark, detail:
        case "ambiguous", "point":
            reading.warn(
                _(
                    "In {names}, {example} was read with a decimal point, so a comma separates thousands.",
                    names=names,
                    example=example,
                ),
                Fix(_("Use a decimal comma"), {"decimal": "comma"}),
            )
        case "ambiguous", "comma":
            reading.warn(
                _(
                    "In {names}, {example} was read with a decimal comma, so a point separates thousands.",
                    names=names,
                    example=example,
                ),
                Fix(_("Use a decimal point"), {"decimal": "point"}),
            )
        case "ambiguous", "day-first":
            reading.warn(
                _(
                    "In {names}, dates such as {example} were read with the day first.",
                    names=names,
                    example=example,
                ),
                Fix(_("Read the month first"), {"dates": "month-first"}),
            )
        case "ambiguous", "month-first":
            reading.warn(
                _(
                    "In {names}, dates such as {example} were read with the month first.",
                    names=names,
                    example=example,
                ),
                Fix(_("Read the day first"), {"dates": "day-first"}),
            )
        case "mixed", "number":
            reading.warn(
                _(
                    "In {names}, values such as {example} were read with the other decimal mark.",
                    names=names,
                    example=example,
                )
            )
        case "mixed", "date":
            reading.warn(
                _(
                    "In {names}, dates such as {example} were read with day and month the other way round.",
                    names=names,
                    example=example,
                )
            )
        case "unit", "%":
            reading.inform(_("Percentages in {names} were read as fractions: 12% is 0.12.", names=names))
        case "unit", unit:
            reading.inform(
                _("The unit {unit} was dropped from the numbers in {names}.", unit=unit, names=names)
            )
        case "partly", unit:
            reading.warn(
                _("In {names}, some numbers have the unit {unit} and some have none.", unit=unit, names=names)
            )
        case "zone", "":
            reading.inform(_("Times in {names} were converted to UTC.", names=names))
        case "code", "":
            reading.inform(
                _("“NA” was kept as a code like the others in {names}.", names=names),
                Fix(_("Treat {code} as missing", code="NA"), {"missing": [*reading.options.missing, "NA"]}),
            )
        case "words", "":
            reading.inform(
                _(
                    "In {names}, many cells are like {example}, so all were kept as written.",
                    names=names,
                    example=example,
                )
            )
        case "wrapped", "":
            reading.inform(
                _(
                    "In {names}, the quotation marks of cells such as {example} were removed.",
                    names=names,
                    example=example,
                ),
                as_written,
            )
        case "compact", "":
            reading.inform(
                _("In {names}, numbers such as {example} were read as dates.", names=names, example=example),
                as_written,
            )
        case "century", "":
            reading.inform(
                _(
                    "In {names}, the last two digits were read as a year from 1950 to 2049: {example}.",
                    names=names,
                    example=example,
                ),
                as_written,
            )
