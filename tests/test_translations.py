import runpy
from collections import Counter
from pathlib import Path
from string import Formatter

import polib
import pytest

from engine.text import _, listing, translate

ROOT = Path(__file__).parent.parent
TOOL = runpy.run_path(str(ROOT / "scripts" / "translations"))
SOURCE = [ROOT / "engine", ROOT / "workbench"]


@pytest.fixture(scope="module")
def entries():
    return [
        entry
        for path in (ROOT / "resources" / "translations" / "zh").glob("*.po")
        for entry in polib.pofile(path)
    ]


def test_every_message_is_translated_once_and_none_is_left_over(entries):
    counts, used = Counter(entry.msgid for entry in entries if entry.msgstr), set(TOOL["messages"](SOURCE))
    assert sorted(used - set(counts)) == []
    assert sorted(set(counts) - used) == []
    assert [message for message, count in counts.items() if count > 1] == []


def test_translations_keep_their_placeholders(entries):
    def placeholders(text):
        return {(name, spec) for _text, name, spec, _conversion in Formatter().parse(text) if name}

    assert [entry.msgid for entry in entries if placeholders(entry.msgid) != placeholders(entry.msgstr)] == []


def test_arguments_are_translated_but_the_users_own_words_are_not():
    assert translate(listing([_("Features"), "Target", "{x}"]), "zh") == "特征、Target、{x}"
