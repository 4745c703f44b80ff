"""Texts that ship with the program. Their full credits are in resources/samples/text/CREDITS.md."""

import resources
from engine.data.sources import source
from engine.data.table import Column, Table
from engine.text import _

MODEL_WRITTEN = _("Model-written for this program")


def _fields(name: str) -> list[tuple[str, ...]]:
    """The columns of a tab-separated file, below its headings."""
    lines = (resources.ROOT / "samples" / "text" / f"{name}.tsv").read_text(encoding="utf-8").splitlines()
    return list(zip(*(line.split("\t") for line in lines[1:]), strict=True))


def _by_topic(name: str) -> Table:
    topics, texts = _fields(name)
    text = Column.of_strings("text", texts, "label", "text")
    return Table((text, Column.of_strings("topic", topics, "target")))


@source(_("Short texts in English"), "text", MODEL_WRITTEN)
def short_texts() -> Table:
    return _by_topic("short-texts")


@source(_("Short texts in Chinese"), "text", MODEL_WRITTEN)
def short_texts_zh() -> Table:
    return _by_topic("short-texts-zh")


@source(_("State of the Union"), "text", "The American Presidency Project, UC Santa Barbara; public domain")
def state_of_the_union() -> Table:
    years, presidents, texts = _fields("state-of-the-union")
    return Table(
        (
            Column.of_strings("text", texts, "label", "text"),
            Column.of_strings("year", years, type="ordinal"),
            Column.of_strings("president", presidents, "target", levels=list(dict.fromkeys(presidents))),
        )
    )
