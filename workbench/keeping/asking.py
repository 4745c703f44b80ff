"""The questions that come before a file is written, or work is given up."""

from collections.abc import Mapping
from pathlib import Path
from typing import cast

from PySide6.QtCore import QSettings, QStandardPaths, Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from engine.text import _
from workbench.language import tr
from workbench.widgets import caption

Role = QMessageBox.ButtonRole
FOLDER_KEY = "saving/folder"
UNSAFE_IN_NAMES = str.maketrans(dict.fromkeys('\\/:*?"<>|\n\r\t\0', " "))


def choose(parent: QWidget | None, title: str, text: str, answers: Mapping[Role, str]) -> Role:
    """The first answer is the default. Closing the box gives RejectRole, which `answers` must have."""
    box = QMessageBox(QMessageBox.Icon.Question, tr(title), tr(text), parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    buttons = [box.addButton(caption(label), role) for role, label in answers.items()]
    box.setDefaultButton(buttons[0])
    box.exec()
    role = box.buttonRole(box.clickedButton()) if box.clickedButton() else Role.RejectRole
    box.deleteLater()
    return role


def may_replace(parent: QWidget | None, path: Path) -> bool:
    if not path.exists():
        return True
    text = _("“{name}” already exists. Replace it?", name=path.name)
    answers = {Role.RejectRole: _("Cancel"), Role.DestructiveRole: _("Replace")}
    return choose(parent, _("Replace the file"), text, answers) == Role.DestructiveRole


def ask_path(
    parent: QWidget | None, preferences: QSettings, title: str, name: str, kinds: Mapping[str, str]
) -> Path | None:
    """Where to save. `kinds` names each suffix that is allowed, the usual one first."""
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    opened = [Path(path).parent for path in cast(list[str], preferences.value("recent", [], list))]
    folder = Path(str(preferences.value(FOLDER_KEY, opened[0] if opened else documents)))
    filters = {f"{tr(label)} (*{suffix})": suffix for suffix, label in kinds.items()}
    stem = " ".join(tr(name).translate(UNSAFE_IN_NAMES).split())[:70]
    start = (folder if folder.is_dir() else Path.home()) / f"{stem}{next(iter(kinds))}"
    typed, chosen = QFileDialog.getSaveFileName(parent, tr(title), str(start), ";;".join(filters))
    if not typed:
        return None
    path = Path(typed)
    preferences.setValue(FOLDER_KEY, str(path.parent))
    if path.suffix.lower() in kinds:
        return path
    # The dialog asked about the name as it was typed, which is another file.
    path = path.with_name(path.name + filters.get(chosen, start.suffix))
    return path if may_replace(parent, path) else None
