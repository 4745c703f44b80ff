import os
import signal

import pytest
from PySide6.QtWidgets import QFileDialog

from engine.project.file import open_project, save_project
from engine.project.value import Project

PATIENCE_MS = 60_000


@pytest.fixture
def typed(monkeypatch, tmp_path):
    """The name that the user types when asked for a file."""

    def type_name(name):
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (name and str(tmp_path / name), ""))
        return tmp_path / f"{name}.workbench"

    return type_name


@pytest.fixture
def saved(keeper, typed, qtbot):
    keeper.document.show_lesson("power")
    keeper.document.set_parameters({"n": 4})
    path = typed("work")
    with qtbot.waitSignal(keeper.saved, timeout=PATIENCE_MS):
        keeper.save()
    return path


def n_in(path):
    return open_project(path).setup.settings["n"]


def test_walking_through_saved_scenes_is_not_unsaved_work(keeper, saved, qtbot):
    scenes = keeper.workspace.scenes
    scenes.capture()
    keeper.document.set_parameters({"n": 9})
    scenes.go(0)
    assert keeper.modified
    keeper.document.set_parameters({"n": 12})
    with qtbot.waitSignal(keeper.saved, timeout=PATIENCE_MS):
        keeper.save()
    scenes.go(0)
    assert keeper.document.project.setup.settings == {"n": 4} and not keeper.modified
    keeper.document.set_parameters({"n": 5})
    assert keeper.modified


def test_looking_around_is_not_unsaved_work_and_undo_takes_work_back(keeper):
    keeper.document.show_lesson("pca")
    keeper.document.reset_parameters()
    assert not keeper.modified and keeper.may_close()
    keeper.document.set_parameters({"k": 4})
    assert keeper.modified
    keeper.document.undo()
    assert not keeper.modified


def test_saved_work_opens_in_another_window(keeper, saved, keepers, qtbot):
    assert (keeper.path, keeper.modified) == (saved, False)
    other = keepers()
    with qtbot.waitSignal(other.opened, timeout=PATIENCE_MS):
        other.open(saved)
    assert (other.document.project, other.path, other.modified) == (keeper.document.project, saved, False)


@pytest.mark.parametrize(
    ("answer", "closes", "n"),
    [("Save", True, 5), ("Don't save", True, 4), ("Cancel", False, 4), (None, False, 4)],
)
def test_closing_with_unsaved_work_asks(keeper, saved, user, answer, closes, n):
    keeper.document.set_parameters({"n": 5})
    user.answers = [answer]
    assert (keeper.may_close(), n_in(saved)) == (closes, n)
    assert user.questions == ["Save the changes to “work”?"]


@pytest.mark.parametrize("name", ["", "absent/work"])
def test_a_save_that_is_dismissed_or_fails_keeps_the_window_open(keeper, user, typed, name):
    keeper.document.set_parameters({"k": 5})
    typed(name)
    user.answers = ["Save"]
    assert not keeper.may_close() and keeper.modified and keeper.path is None


def test_closing_waits_for_a_save_under_way(keeper, saved, user):
    keeper.document.set_parameters({"n": 5})
    keeper.save()
    assert keeper.may_close() and n_in(saved) == 5 and not user.questions


def test_a_change_during_a_save_is_still_unsaved(keeper, saved, qtbot):
    with qtbot.waitSignal(keeper.saved, timeout=PATIENCE_MS):
        keeper.save()
        keeper.document.set_parameters({"n": 5})
    assert keeper.modified and n_in(saved) == 4


def test_a_name_typed_without_its_suffix_asks_before_replacing(keeper, saved, user):
    keeper.document.set_parameters({"n": 5})
    user.answers = ["Cancel"]
    keeper.save_as()
    assert "already exists" in user.questions[0] and keeper.modified and n_in(saved) == 4


def test_a_file_changed_elsewhere_is_not_replaced_unasked(keeper, saved, user, qtbot):
    save_project(Project("power").with_settings({"n": 99}), saved)
    os.utime(saved, (1, 1))
    user.answers = ["Cancel", "Replace"]
    keeper.save()
    assert "changed elsewhere" in user.questions[0] and n_in(saved) == 99
    with qtbot.waitSignal(keeper.saved, timeout=PATIENCE_MS):
        keeper.save()
    assert n_in(saved) == 4


def test_a_damaged_file_leaves_the_open_work(keeper, saved, user, qtbot):
    keeper.document.set_parameters({"n": 5})
    before, damaged = keeper.document.project, saved.with_name("cut.workbench")
    damaged.write_bytes(saved.read_bytes()[:-30])
    with qtbot.waitSignal(keeper.failed, timeout=PATIENCE_MS) as failure:
        keeper.open(damaged)
    assert "cut.workbench" in failure.args[0] and not user.questions
    assert keeper.document.project is before and keeper.path == saved


def test_reopening_the_file_that_was_just_saved_over_shows_what_was_saved(keeper, saved, user, qtbot):
    keeper.document.set_parameters({"n": 5})
    user.answers = ["Save"]
    with qtbot.waitSignal(keeper.opened, timeout=PATIENCE_MS):
        keeper.open(saved)
    assert keeper.document.project.setup.settings == {"n": 5}


def test_new_asks_and_then_forgets_the_file(keeper, saved, user):
    keeper.document.set_parameters({"n": 5})
    user.answers = ["Don't save"]
    keeper.new()
    assert (keeper.document.project, keeper.path, keeper.modified) == (Project("power"), None, False)


def test_a_killed_worker_fails_the_save_and_the_next_one_works(keeper, saved, worker, qtbot):
    keeper.close()  # no autosave, so that the save is what dies
    keeper.document.set_parameters({"n": 5})
    qtbot.waitUntil(lambda: not worker.queue, timeout=PATIENCE_MS)
    with qtbot.waitSignal(keeper.failed, timeout=PATIENCE_MS):
        os.kill(worker.pid, getattr(signal, "SIGKILL", signal.SIGTERM))
        keeper.save()
    assert keeper.modified and n_in(saved) == 4
    with qtbot.waitSignal(keeper.saved, timeout=PATIENCE_MS):
        keeper.save()
    assert n_in(saved) == 5
