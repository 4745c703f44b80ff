import pytest
from PySide6.QtCore import QSettings, QTimer
from PySide6.QtWidgets import QApplication, QMessageBox

from workbench.jobs.tasks import Tasks
from workbench.keeping import autosave
from workbench.keeping.keeper import Keeper
from workbench.workspace import Workspace


@pytest.fixture(scope="module")
def worker(qapp):
    tasks = Tasks()
    yield tasks
    tasks.close()


@pytest.fixture
def keepers(worker, tmp_path, monkeypatch):
    """Makes the Keeper of a further window. No lesson is run, and one worker serves them all."""
    monkeypatch.setattr(autosave, "DELAY_MS", 5)
    monkeypatch.setattr(autosave, "REST", 0)
    made = []

    def make():
        workspace = Workspace(QSettings(str(tmp_path / "preferences.ini"), QSettings.Format.IniFormat))
        workspace.document.changed.disconnect(workspace.live.follow_document)
        workspace.tasks = worker
        made.append(Keeper(workspace, None, folder=tmp_path / "recovery"))
        return made[-1]

    yield make
    for keeper in made:
        keeper.close()
        keeper.workspace.live.cancel()
        keeper.workspace.live.worker.close()


@pytest.fixture
def keeper(keepers):
    return keepers()


class User:
    """Presses the buttons named in `answers`, in the message boxes that appear."""

    def __init__(self):
        self.answers, self.questions, self.defaults = [], [], []

    def look(self):
        box = QApplication.activeModalWidget()
        if isinstance(box, QMessageBox):
            self.questions.append(box.text())
            self.defaults.append(box.defaultButton().text())
            answer = self.answers.pop(0) if self.answers else None
            next((button.click for button in box.buttons() if button.text() == answer), box.close)()


@pytest.fixture
def user(qapp):
    user, clock = User(), QTimer(interval=2)
    clock.timeout.connect(user.look)
    clock.start()
    yield user
    clock.stop()
    assert not user.answers
