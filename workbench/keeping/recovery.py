"""Where autosaves lie: a folder for each window, with a lock that tells whether that window is alive."""

import shutil
from pathlib import Path

from PySide6.QtCore import QLockFile, QStandardPaths

from engine.data.table import new_token
from engine.project.value import SUFFIX


def recovery_folder() -> Path:
    shared = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    return Path(shared) / "lecture-workbench" / "recovery"


class Slot:
    def __init__(self, root: Path, name: str | None = None) -> None:
        self.folder = root / (name or new_token())
        self.file = self.folder / f"autosave{SUFFIX}"
        self._origin, self._trial = self.folder / "origin.txt", self.folder / "being-recovered"
        self._lock = QLockFile(f"{self.folder}.lock")
        self._lock.setStaleLockTime(0)  # stale when its process is gone, however old it is

    def claim(self) -> bool:
        return self._lock.isLocked() or self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    def prepare(self, origin: Path | None) -> None:
        """Make room for an autosave of the project that belongs at `origin`."""
        self.folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.claim()
        self.folder.mkdir(exist_ok=True)
        self._origin.write_text(str(origin or ""), "utf-8", "surrogateescape")

    @property
    def origin(self) -> Path | None:
        text = self._origin.read_text("utf-8", "surrogateescape") if self._origin.is_file() else ""
        return Path(text) if text else None

    @property
    def on_trial(self) -> bool:
        """Set while its project is being brought back, so it is found set if that ended in a crash."""
        return self._trial.exists()

    def begin_trial(self) -> None:
        self._trial.touch()

    def end_trial(self) -> None:
        self._trial.unlink(missing_ok=True)

    def discard(self) -> None:
        """With the folder gone, an autosave that is still under way cannot land."""
        shutil.rmtree(self.folder, ignore_errors=True)
        self.release()


def abandoned(root: Path) -> list[Slot]:
    """The autosaves of windows that are gone, newest first. Claimed, so no other window offers them."""
    found = []
    for folder in root.glob("*/"):
        slot = Slot(root, folder.name)
        if not slot.claim():
            continue
        if slot.file.is_file():
            found.append(slot)
        else:
            slot.discard()
    return sorted(found, key=lambda slot: -slot.file.stat().st_mtime)
