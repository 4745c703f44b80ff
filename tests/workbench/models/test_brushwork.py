import numpy as np
import pytest

from engine.data.painting import Stroke
from engine.data.table import Column, Table
from engine.project.value import Dataset
from workbench.jobs.tasks import Tasks
from workbench.models import brushwork
from workbench.models.document import Document

PATIENCE_MS = 60_000
XY = ("x", "y")
TABLE = Table([Column.of_numbers(name, np.arange(4)) for name in ("x", "y", "z")])


@pytest.fixture(scope="module")
def tasks(qapp):
    tasks = Tasks()
    yield tasks
    tasks.close()


@pytest.fixture
def document():
    document = Document()
    document.add_dataset(Dataset(TABLE))
    return document


@pytest.fixture
def brush(document, tasks, monkeypatch):
    monkeypatch.setattr(brushwork, "MOST_CELLS_AT_ONCE", 0)
    brush = brushwork.Brushwork(document, tasks)
    brush.finished.connect(document.end_gesture)
    return brush


def add(x):
    return Stroke("add", XY, (x,), (0,))


@pytest.mark.parametrize("most", [0, 100])
def test_a_sweep_of_the_brush_keeps_every_stroke_and_undoes_as_one(brush, document, qtbot, monkeypatch, most):
    monkeypatch.setattr(brushwork, "MOST_CELLS_AT_ONCE", most)
    document.select(np.array([2]))
    with qtbot.waitSignal(brush.finished, timeout=PATIENCE_MS):
        for stroke in (add(7), add(8), Stroke("erase", XY, (0,), (0,), (0.5, 0.5)), add(9)):
            brush.paint(stroke, None)
        brush.lift()
    assert document.table["x"].values.tolist() == [1, 2, 3, 7, 8, 9]
    assert document.selection.tolist() == [1] and not document.in_gesture
    document.undo()
    assert document.table is TABLE


def test_a_stroke_on_nothing_leaves_no_step_to_undo(brush, document, qtbot):
    with qtbot.waitSignal(brush.finished, timeout=PATIENCE_MS):
        brush.paint(Stroke("erase", XY, (50,), (50,)), None)
        brush.lift()
    assert document.table is TABLE and len(document.undo_stack) == 1


def test_a_late_stroke_does_not_land_on_another_table(brush, document, qtbot):
    other = TABLE.take(np.arange(2))
    with qtbot.waitSignal(brush.refused, timeout=PATIENCE_MS) as refusal:
        brush.paint(add(7), None)
        document.add_dataset(Dataset(other))
    assert document.table is other and "changed meanwhile" in refusal.args[0]


def test_the_brush_works_again_after_cancel(brush, document, tasks, qtbot):
    brush.paint(add(7), None)
    tasks.queue[-1].cancel()
    with qtbot.waitSignal(brush.finished, timeout=PATIENCE_MS):
        brush.paint(add(8), None)
        brush.lift()
    assert document.table["x"].values[4:].tolist() == [8]
