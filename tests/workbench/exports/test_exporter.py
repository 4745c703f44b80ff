"""The commands, through their dialogs and the real workers."""

import os
import signal

import pytest
from PIL import Image
from PySide6.QtCore import QSettings
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QComboBox, QDialog, QDoubleSpinBox, QFileDialog, QPushButton, QWidget

from workbench.exports.exporter import Exporter
from workbench.keeping.keeper import Keeper
from workbench.workspace import Workspace

PATIENCE_MS = 60_000


@pytest.fixture(scope="module")
def workspace(qapp, tmp_path_factory):
    workspace = Workspace(QSettings(str(tmp_path_factory.mktemp("p") / "p.ini"), QSettings.Format.IniFormat))
    workspace.document.show_lesson("bayes")
    yield workspace
    workspace.close()


@pytest.fixture
def exporter(workspace, qtbot):
    window = QWidget()
    qtbot.addWidget(window)
    qtbot.waitUntil(lambda: workspace.live.is_idle and not workspace.live.stale, timeout=PATIENCE_MS)
    return Exporter(workspace, window)


@pytest.fixture
def start(exporter, monkeypatch, tmp_path):
    """Runs a command, fills in its dialog by the fields' names, and types the file's name."""

    def run(command, name, **fields):
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / name), ""))
        next(each for each in exporter.commands() if each.id == command).trigger()
        for dialog in filter(QDialog.isVisible, exporter.window.findChildren(QDialog)):
            named = {each.accessibleName(): each for each in dialog.findChildren(QWidget)}
            for field, value in fields.items():
                setter = QComboBox.setCurrentText if isinstance(value, str) else QDoubleSpinBox.setValue
                setter(named[field], value)
            next(filter(QPushButton.isDefault, dialog.findChildren(QPushButton))).click()
        return tmp_path / name

    return run


@pytest.fixture
def export(start, workspace, qtbot):
    def run(*arguments, **fields):
        with qtbot.waitSignal(workspace.announced, timeout=PATIENCE_MS):
            return start(*arguments, **fields)

    return run


def test_a_figure_has_the_typed_size_and_resolution(export):
    with Image.open(export("export-figure", "a.png", Width=12.7, Height=25.4, Resolution=200)) as image:
        assert (image.size, round(image.info["dpi"][0])) == ((1000, 2000), 200)
        assert image.getpixel((0, 0))[:3] == (255, 255, 255)


def test_all_the_plots_go_into_one_figure(export, exporter):
    drawing = export("export-figure", "a.svg", Plot="All of the lesson's plots").read_text(encoding="utf-8")
    cells = exporter.live.cells.values()
    assert len(cells) > 1 and all(cell.plot.title[:12] in drawing for cell in cells)


@pytest.mark.parametrize(
    ("command", "name", "start_of_file"),
    [
        ("export-table", "a.xlsx", b"PK"),
        ("export-report", "a.pdf", b"%PDF"),
        ("export-script", "a.py", b'"""'),
    ],
)
def test_each_command_writes_its_kind_of_file(export, command, name, start_of_file):
    assert export(command, name).read_bytes().startswith(start_of_file)


def test_an_animation_has_the_typed_size_and_pace(export):
    with Image.open(export("export-animation", "a.gif", Width=400, Height=330, **{"Each frame": 120})) as gif:
        assert (gif.size, gif.info["duration"]) == ((400, 330), 120) and gif.n_frames > 1


def test_the_main_plot_is_copied_on_white(exporter, qapp):
    exporter.copy()
    image = qapp.clipboard().image()
    qapp.clipboard().clear()
    assert image.width() > 1000 and image.pixelColor(0, 0) == QColor("white")


def test_a_failed_export_says_why(start, workspace, qtbot):
    with qtbot.waitSignal(workspace.complained, timeout=PATIENCE_MS) as complaint:
        start("export-script", "absent/a.py")
    assert "folder does not exist" in complaint.args[0]


def test_a_killed_worker_is_reported_and_closing_waits_for_the_next_export(start, workspace, qtbot):
    with qtbot.waitSignal(workspace.complained, timeout=PATIENCE_MS):
        lost = start("export-report", "a.html")
        os.kill(workspace.background.pid, getattr(signal, "SIGKILL", signal.SIGTERM))
    path = start("export-script", "a.py")
    assert Keeper(workspace, None, autosave=False).may_close() and path.exists() and not lost.exists()
