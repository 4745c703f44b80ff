"""The `.workbench` file: a zip of one JSON document and plain arrays. See docs/project-format.md."""

import os
import zipfile
import zlib
from collections.abc import Mapping
from os import PathLike
from pathlib import Path

from engine.data.table import Table
from engine.errors import InputError
from engine.project.atomic import replacing
from engine.project.file.archive import ArchiveReader, ArchiveWriter, Damaged
from engine.project.file.reading import ProjectReader
from engine.project.file.writing import ProjectWriter
from engine.project.running import run_of
from engine.project.value import SUFFIX, Project, Setup
from engine.text import _

__all__ = ["SUFFIX", "is_project", "open_project", "project_table", "save_project"]

_DAMAGE = (
    Damaged,
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    KeyError,
    ValueError,
    RuntimeError,
    OverflowError,
)


def is_project(path: str | PathLike[str]) -> bool:
    return Path(path).suffix.lower() == SUFFIX


def save_project(project: Project, path: str | Path, *, quick: bool = False) -> None:
    """An earlier file survives any failure. A `quick` file is unpacked, and has no record of the defaults."""
    with replacing(path) as stream, zipfile.ZipFile(stream, "w") as archive:
        ProjectWriter(ArchiveWriter(archive, compress=not quick), with_basis=not quick).write(project)


def open_project(path: str | PathLike[str]) -> Project:
    try:
        if not os.path.isfile(file := os.path.expanduser(path)):
            raise InputError(_("There is no such file."))
        with zipfile.ZipFile(file) as archive:
            return ProjectReader(ArchiveReader(archive)).read()
    except InputError as error:
        reason = error.message
    except _DAMAGE as error:
        reason = _(
            "It is damaged, or is not a project ({detail}). Try another copy of it.", detail=str(error)[:120]
        )
    except OSError as error:
        reason = f"{error.strerror or error}."
    except MemoryError:
        reason = _("There is not enough memory for it.")
    raise InputError(_("“{name}” could not be opened. {reason}", name=Path(path).name, reason=reason))


def project_table(path: str | PathLike[str], options: Mapping[str, object]) -> Table:
    """The active dataset, else the example that the open lesson runs on."""
    if options:
        raise InputError(_("Import options do not apply to a table that has already been read."))
    project = open_project(path)
    table = (
        project.dataset.table if project.dataset else run_of(Setup(project.lesson, project.setup.data)).table
    )
    if table is None:
        raise InputError(_("The lesson that is open in “{name}” has no data.", name=Path(path).name))
    return table
