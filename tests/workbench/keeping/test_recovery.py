import os
import subprocess
import sys
from pathlib import Path

import pytest

import workbench
from engine.project.file import open_project, save_project
from engine.project.value import Project
from workbench.keeping.recovery import Slot

PATIENCE_MS = 60_000
DOOMED_WINDOW = """
import sys
from pathlib import Path
from engine.project.file import save_project
from engine.project.value import Project
from workbench.keeping.recovery import Slot

slot = Slot(Path(sys.argv[1]))
slot.prepare(Path(sys.argv[1]).with_name("作业.workbench"))
save_project(Project().with_settings({"k": 7}), slot.file, quick=True)
print("kept", flush=True)
sys.stdin.read()
"""


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "recovery"


def left_behind(folder, k, age=0):
    slot = Slot(folder)
    slot.prepare(None)
    save_project(Project().with_settings({"k": k}), slot.file, quick=True)
    os.utime(slot.file, (1e9 - age, 1e9 - age))
    slot.release()
    return slot


def kept(folder):
    return sorted(open_project(file).setup.settings["k"] for file in folder.glob("*/autosave.workbench"))


def recover(keeper, qtbot):
    with qtbot.waitSignal(keeper.document.changed, timeout=PATIENCE_MS):
        keeper.offer_recovery()
    return keeper.document.project.setup.settings["k"]


def test_two_windows_keep_their_own_work_and_offer_none_of_each_others(keepers, folder, user, qtbot):
    one, other = keepers(), keepers()
    one.document.set_parameters({"k": 2})
    other.document.set_parameters({"k": 3})
    qtbot.waitUntil(lambda: kept(folder) == [2, 3], timeout=PATIENCE_MS)
    one.document.set_parameters({"k": 4})
    qtbot.waitUntil(lambda: kept(folder) == [3, 4], timeout=PATIENCE_MS)
    keepers().offer_recovery()
    assert not user.questions
    one.close()
    assert kept(folder) == [3]
    other.document.undo()
    assert not list(folder.iterdir())


def test_work_comes_back_once_its_process_has_been_killed(keeper, folder, user, qtbot):
    command, root = [sys.executable, "-c", DOOMED_WINDOW, folder], Path(workbench.__file__).parent.parent
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=root) as window:
        assert window.stdout.readline().strip() == b"kept"
        keeper.offer_recovery()
        assert not user.questions
        window.kill()
    user.answers = ["Recover"]
    assert recover(keeper, qtbot) == 7
    assert "“作业”" in user.questions[0] and keeper.modified and keeper.path.name == "作业.workbench"
    assert kept(folder) == [7]
    keeper.close()
    assert not list(folder.iterdir())


def test_each_crashed_window_is_offered_until_it_is_recovered_or_discarded(keepers, folder, user, qtbot):
    for age, k in enumerate((2, 3, 4)):
        left_behind(folder, k, age)
    user.answers = ["Later", "Discard", "Recover", "Recover"]
    keepers().offer_recovery()
    assert kept(folder) == [2, 3, 4]
    assert [recover(keepers(), qtbot), recover(keepers(), qtbot)] == [3, 4]
    assert kept(folder) == [3, 4]


def test_work_that_crashed_its_recovery_is_not_reopened_by_default(keepers, folder, user, qtbot):
    slot, first = left_behind(folder, 2), keepers()
    user.answers = ["Recover"]
    recover(first, qtbot)
    first._autosave.slot.release()  # as its death would
    second = keepers()
    second.offer_recovery()
    assert "may have caused the crash" in user.questions[1] and user.defaults == ["Recover", "Later"]
    assert second.document.project == Project() and slot.file.exists()


def test_recovered_work_does_not_replace_a_newer_file_unasked(keeper, folder, user, qtbot, tmp_path):
    slot = left_behind(folder, 2)
    slot.prepare(tmp_path / "work.workbench")
    slot.release()
    save_project(Project(), tmp_path / "work.workbench", quick=True)
    user.answers = ["Recover", "Cancel"]
    recover(keeper, qtbot)
    keeper.save()
    assert "changed elsewhere" in user.questions[1]


def test_a_failing_autosave_is_reported(keeper, folder, qtbot):
    folder.write_text("a file in the way")
    with qtbot.waitSignal(keeper.failed) as failure:
        keeper.document.set_parameters({"k": 2})
    assert "Autosave failed" in failure.args[0]
