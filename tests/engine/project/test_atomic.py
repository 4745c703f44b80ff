import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest

import engine
from engine.errors import InputError
from engine.project.atomic import replacing
from engine.project.file import open_project, save_project
from engine.project.value import Dataset, Project

STALLING_SAVE = """
import sys
from engine.project.file import save_project
from engine.project.value import Project
from engine.runtime.reporting import Listener, listener

def stall(done, partial):
    print("writing", flush=True)
    sys.stdin.read()

listener.set(Listener(stall))
save_project(Project("power"), sys.argv[1], quick=True)
"""


@pytest.fixture
def earlier(tmp_path):
    save_project(Project("pca"), tmp_path / "work.workbench", quick=True)
    return tmp_path / "work.workbench"


def is_untouched(path):
    return open_project(path).lesson == "pca" and list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize(
    ("call", "code", "reason"),
    [("fsync", errno.ENOSPC, "disk is full"), ("replace", errno.EACCES, "open in another program")],
)
def test_a_failed_write_leaves_the_earlier_file_and_says_why(earlier, monkeypatch, call, code, reason):
    def fail(*_arguments):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(os, call, fail)
    with pytest.raises(InputError, match=f"work.workbench.*{reason}"):
        save_project(Project(), earlier, quick=True)
    assert is_untouched(earlier)


def test_a_write_that_the_system_cuts_short_leaves_the_earlier_file(earlier):
    resource = pytest.importorskip("resource")
    project, limits = (
        Project().with_dataset(Dataset(engine.sample("iris"))),
        resource.getrlimit(resource.RLIMIT_FSIZE),
    )
    resource.setrlimit(resource.RLIMIT_FSIZE, (3000, limits[1]))
    try:
        with pytest.raises(InputError, match="could not be saved"):
            save_project(project, earlier, quick=True)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert is_untouched(earlier)


def test_a_read_only_file_is_not_replaced(earlier, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_arguments: False)  # no mode would stop root
    with pytest.raises(InputError, match="read-only"):
        save_project(Project(), earlier, quick=True)
    assert is_untouched(earlier)


def test_a_missing_folder_and_a_folder_in_the_way_are_named(tmp_path):
    with pytest.raises(InputError, match="folder does not exist"):
        save_project(Project(), tmp_path / "absent" / "a.workbench")
    with pytest.raises(InputError, match="not an ordinary file"):
        save_project(Project(), tmp_path)


def test_a_kill_in_mid_save_leaves_the_earlier_file_and_a_later_save_tidies_up(earlier):
    command, root = [sys.executable, "-c", STALLING_SAVE, earlier], Path(engine.__file__).parent.parent
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=root) as saver:
        assert saver.stdout.readline().strip() == b"writing"
        saver.kill()
    assert open_project(earlier).lesson == "pca"
    (draft,) = earlier.parent.glob("*.saving")
    os.utime(draft, (0, 0))
    save_project(Project("pca"), earlier, quick=True)
    assert is_untouched(earlier)


@pytest.mark.skipif(os.name != "posix", reason="modes and links")
def test_a_link_and_its_files_mode_survive(earlier):
    earlier.chmod(0o600)
    link = earlier.with_name("link")
    link.symlink_to(earlier)
    with replacing(link) as stream:
        stream.write(b"new")
    assert (link.is_symlink(), earlier.read_bytes(), earlier.stat().st_mode & 0o777) == (True, b"new", 0o600)
