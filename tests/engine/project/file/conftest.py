import json
import zipfile
from pathlib import Path

import pytest


@pytest.fixture
def version_1():
    """Written when the format was fixed. It is never written again."""
    return Path(__file__).with_name("version-1.workbench")


@pytest.fixture
def altered(tmp_path, version_1):
    """A copy of a project after `change(document, members)`, with checksums that match."""

    def alter(change, source=version_1, compression=zipfile.ZIP_DEFLATED):
        with zipfile.ZipFile(source) as archive:
            members = {name: archive.read(name) for name in archive.namelist()}
        document = json.loads(members.pop("project.json"))
        change(document, members)
        path = tmp_path / "altered.workbench"
        with zipfile.ZipFile(path, "w", compression) as archive:
            for name, content in {"project.json": json.dumps(document), **members}.items():
                archive.writestr(name, content)
        return path

    return alter
