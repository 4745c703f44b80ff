import contextlib
import json
import random
import struct
import zipfile
from functools import reduce
from operator import getitem

import numpy as np
import pytest

from engine.errors import InputError
from engine.project.file import archive, open_project, save_project
from engine.text import Message


def refusal(path):
    with pytest.raises(InputError) as caught:
        open_project(path)
    assert path.name in str(caught.value)
    return str(caught.value)


def test_what_is_no_project_is_refused_by_name(tmp_path):
    path = tmp_path / "thing.workbench"
    assert "no such file" in refusal(path)
    assert "no such file" in refusal(tmp_path)
    path.write_text("a,b\n1,2\n")
    assert "not a project" in refusal(path)
    for member, content in [("other.txt", ""), ("project.json", "[]"), ("project.json", "[" * 100_000)]:
        with zipfile.ZipFile(path, "w") as file:
            file.writestr(member, content)
        assert "not a project" in refusal(path)


def test_a_truncated_file_is_refused(version_1, tmp_path):
    whole, path = version_1.read_bytes(), tmp_path / "cut.workbench"
    for length in (*range(0, len(whole), 499), len(whole) - 1):
        path.write_bytes(whole[:length])
        assert "damaged" in refusal(path)


def test_a_flipped_bit_never_changes_the_data(version_1, tmp_path):
    def content(project):
        tables = [dataset.table for dataset in project.datasets]
        return project.settings, [column.values.tobytes() for table in tables for column in table.columns]

    whole, path, dice = version_1.read_bytes(), tmp_path / "flipped.workbench", random.Random(0)
    expected = content(open_project(version_1))
    for _trial in range(100):
        flipped = bytearray(whole)
        flipped[dice.randrange(len(whole))] ^= 1 << dice.randrange(8)
        path.write_bytes(flipped)
        with contextlib.suppress(InputError):
            assert content(open_project(path)) == expected


def test_a_newer_format_or_lesson_asks_for_an_update(altered):
    assert "newer" in refusal(altered(lambda document, _members: document.update(version=2, tables=None)))
    assert "“quantum”" in refusal(altered(lambda document, _members: document.update(lesson="quantum")))


def test_fields_that_a_later_version_adds_are_ignored(altered):
    assert open_project(altered(lambda document, _members: document.update(extra=[1]))).active == "own"


def test_a_declared_size_past_the_limit_is_refused_unread(version_1, tmp_path):
    whole = bytearray(version_1.read_bytes())
    struct.pack_into("<I", whole, whole.rindex(b"PK\x01\x02") + 24, 4_200_000_000)
    (tmp_path / "huge.workbench").write_bytes(whole)
    assert "too large" in refusal(tmp_path / "huge.workbench")


def test_what_could_not_be_opened_is_not_saved(version_1, tmp_path, monkeypatch):
    project = open_project(version_1)
    monkeypatch.setattr(archive, "MOST_BYTES", 1000)
    with pytest.raises(InputError, match="too large"):
        save_project(project, tmp_path / "a.workbench")
    assert not list(tmp_path.iterdir())


def test_compression_that_cannot_be_bounded_is_refused(altered):
    assert "damaged" in refusal(altered(lambda *_parts: None, compression=zipfile.ZIP_BZIP2))


@pytest.mark.parametrize(
    ("member", "content"),
    [
        ("columns/0/values.f64", np.zeros(5)),
        ("columns/0/values.f64", np.zeros(47, np.uint8)),
        ("columns/3/values.i32", np.full(6, 2, np.int32)),
        ("columns/3/values.i32", np.full(6, -2, np.int32)),
        ("columns/4/values.f64", np.full(6, 1e18)),
        ("columns/5/offsets.i64", np.array([0, 4, 2, 10, 3610])),
        ("columns/5/offsets.i64", np.array([0, 3, 7, 11, 3610])),
        ("columns/5/levels.utf8", np.full(3610, 0xFF, np.uint8)),
        ("tables/0/row_ids.i64", np.arange(6) + 100),
    ],
)
def test_arrays_that_break_the_rules_are_refused(altered, member, content):
    assert "damaged" in refusal(
        altered(lambda _document, members: members.update({member: content.tobytes()}))
    )


def places(value, path=()):
    items = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for step, item in items:
        yield (*path, step)
        yield from places(item, (*path, step))


def test_any_altered_field_gives_a_project_or_a_refusal(altered, version_1):
    with zipfile.ZipFile(version_1) as file:
        every = list(places(json.loads(file.read("project.json"))))
    dice, refused = random.Random(0), 0
    for *parents, last in dice.sample(every, 150):
        odd = dice.choice([None, True, -1, 10**30, 0.5, "", "x", [], [[]], {}, {"id": []}])

        def change(document, _members, parents=parents, last=last, odd=odd):
            reduce(getitem, parents, document)[last] = odd

        try:
            open_project(altered(change, compression=zipfile.ZIP_STORED))
        except InputError:
            refused += 1
    assert refused > 30


def test_nothing_is_unpacked_and_no_template_of_the_files_is_formatted(altered, tmp_path):
    def change(document, members):
        members["../escaped.txt"] = b"x"
        caption = {"text": "plain", "message": "{a.__class__}{a:99999999999}", "arguments": {"a": 1}}
        document["scenes"][0]["caption"] = caption

    path = altered(change)
    caption = open_project(path).scenes[0].caption
    assert caption == "plain" and not isinstance(caption, Message)
    assert list(tmp_path.iterdir()) == [path] and not (tmp_path.parent / "escaped.txt").exists()
