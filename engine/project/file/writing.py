"""From a Project to the file's document. Field names are spelt out, since they outlast the classes."""

from typing import Any

from engine.data.sources import Source
from engine.project.file.archive import ArchiveWriter
from engine.project.file.basis import basis_of, visited
from engine.project.file.tables import TableWriter
from engine.project.file.values import text_to_json, to_json
from engine.project.value import Dataset, Project, Scene, Setup

Record = dict[str, Any]


def _source(source: Source) -> Record:
    return {"name": source.name, "settings": to_json(source.settings)}


class ProjectWriter:
    def __init__(self, archive: ArchiveWriter, with_basis: bool) -> None:
        self._archive, self._tables, self._with_basis = archive, TableWriter(archive), with_basis

    def write(self, project: Project) -> None:
        self._archive.finish(
            {
                "lesson": project.lesson,
                "active": project.active,
                "datasets": [self._dataset(dataset) for dataset in project.datasets],
                "settings": [
                    {"lesson": lesson, "dataset": dataset, "settings": to_json(settings)}
                    for (lesson, dataset), settings in project.settings.items()
                ],
                "examples": {lesson: _source(source) for lesson, source in project.examples.items()},
                "bases": [
                    {"lesson": there.lesson, "dataset": there.active, "basis": basis}
                    for there in visited(project)
                    if (basis := self._basis(there.setup))
                ],
                "pin": project.pin and self._setup(project.pin),
                "scenes": [self._scene(scene) for scene in project.scenes],
                "tables": self._tables.tables,
                "columns": self._tables.columns,
            }
        )

    def _dataset(self, dataset: Dataset) -> Record:
        return {
            "id": dataset.id,
            "table": self._tables.add(dataset.table),
            "source": dataset.source and _source(dataset.source),
            "path": dataset.path,
            "options": to_json(dataset.options),
        }

    def _basis(self, setup: Setup) -> Record | None:
        basis = basis_of(setup) if self._with_basis else None
        if basis is None:
            return None
        example = None if basis.example is None else self._tables.add(basis.example)
        return {"values": basis.values, "example": example}

    def _setup(self, setup: Setup) -> Record:
        return {
            "lesson": setup.lesson,
            "dataset": self._dataset(setup.data) if isinstance(setup.data, Dataset) else None,
            "source": _source(setup.data) if isinstance(setup.data, Source) else None,
            "settings": to_json(setup.settings),
            "shared": to_json(setup.shared),
            "basis": self._basis(setup),
        }

    def _scene(self, scene: Scene) -> Record:
        view = scene.view
        return {
            "id": scene.id,
            "caption": text_to_json(scene.caption),
            "setup": self._setup(scene.setup),
            "view": to_json(
                {
                    "step": view.step,
                    "plots": view.plots,
                    "viewports": view.viewports,
                    "maximised": view.maximised,
                }
            ),
        }
