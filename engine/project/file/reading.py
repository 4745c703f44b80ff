"""From the file's document to a Project. Nothing in it is taken on trust."""

from dataclasses import replace
from typing import Any

from engine.data.import_options import OPTIONS
from engine.data.sources import Source
from engine.errors import InputError
from engine.project.file.archive import ArchiveReader, Damaged
from engine.project.file.basis import Basis, restored_project, restored_setup, still_makes
from engine.project.file.tables import item_at, read_tables
from engine.project.file.values import need, need_settings, need_text
from engine.project.value import EVERY_LESSON, EXAMPLE, Dataset, Project, Scene, Setup, ViewState
from engine.runtime.reporting import checkpoint
from engine.runtime.syllabus import TITLES
from engine.text import _
from engine.views import Viewport


class ProjectReader:
    def __init__(self, archive: ArchiveReader) -> None:
        self._document = archive.document()
        self._tables = read_tables(archive, self._document)

    def read(self) -> Project:
        document = self._document
        datasets = tuple(map(self._dataset, need(document, "datasets", list)))
        ids = {EXAMPLE, *(dataset.id for dataset in datasets)}
        if len(ids) <= len(datasets) or need(document, "active", str) not in ids:
            raise Damaged("dataset ids")
        pin = need(document, "pin", dict, None)
        project = Project(
            _known(need(document, "lesson", str)),
            datasets,
            document["active"],
            {_place(each): need_settings(each, "settings") for each in need(document, "settings", list)},
            {_known(lesson): _source(each) for lesson, each in need(document, "examples", dict).items()},
            None if pin is None else self._setup(pin),
            tuple(map(self._scene, need(document, "scenes", list))),
        )
        for record in need(document, "bases", list):
            lesson, dataset = _place(record)
            if dataset in ids:
                project = restored_project(project, _known(lesson), dataset, self._basis(record))
        # The window makes these itself, so one that cannot be made is refused here.
        for source in project.examples.values():
            source.table()
        return project

    def _dataset(self, record: Any) -> Dataset:
        checkpoint()
        table, named = item_at(self._tables, need(record, "table", int)), need(record, "source", dict, None)
        source = None if named is None else _source(named)
        return Dataset(
            table,
            source if source and still_makes(source.table, table) else None,
            need(record, "path", str),
            {name: value for name, value in need_settings(record, "options").items() if name in OPTIONS},
            need(record, "id", str),
        )

    def _basis(self, owner: Any) -> Basis:
        checkpoint()
        record = need(owner, "basis", dict)
        example = need(record, "example", int, None)
        return Basis(
            need_settings(record, "values"), None if example is None else item_at(self._tables, example)
        )

    def _setup(self, record: Any) -> Setup:
        lesson = _known(need(record, "lesson", str))
        setup = Setup(lesson, None, need_settings(record, "settings"), need_settings(record, "shared"))
        if dataset := need(record, "dataset", dict, None):
            setup = replace(setup, data=self._dataset(dataset))
        elif source := need(record, "source", dict, None):
            setup = replace(setup, data=_source(source))
        if need(record, "basis", dict, None):
            setup = restored_setup(setup, self._basis(record))
        if isinstance(setup.data, Source):
            setup.data.table()
        return setup

    def _scene(self, record: Any) -> Scene:
        setup, view = self._setup(need(record, "setup", dict)), _view(need(record, "view", dict))
        return Scene(need_text(record, "caption"), setup, view, need(record, "id", str))


def _known(lesson: str) -> str:
    if lesson not in TITLES:
        raise InputError(
            _(
                "It uses the lesson “{name}”, which this version lacks. Update the program to open it.",
                name=lesson[:60],
            )
        )
    return lesson


def _place(record: Any) -> tuple[str, str]:
    lesson = need(record, "lesson", str)
    return lesson if lesson == EVERY_LESSON else _known(lesson), need(record, "dataset", str)


def _source(record: Any) -> Source:
    return Source(need(record, "name", str), need_settings(record, "settings"))


def _viewport(ends: Any) -> Viewport:
    if not (
        isinstance(ends, list) and len(ends) == 4 and all(type(end) in (int, float, str) for end in ends)
    ):
        raise Damaged("viewports")
    return Viewport(*map(float, ends))


def _view(record: Any) -> ViewState:
    step, plots = need(record, "step", int, None), need(record, "plots", list, None)
    if not 0 <= (step or 0) < 2**31 or not all(isinstance(title, str) for title in plots or ()):
        raise Damaged("view")
    return ViewState(
        step,
        None if plots is None else tuple(plots),
        {title: _viewport(ends) for title, ends in need(record, "viewports", dict).items()},
        need(record, "maximised", str, None),
    )
