import subprocess
import sys

import numpy as np
import psutil
import pytest

from engine.data.table import Column, Table
from workbench.jobs.tasks import Tasks, WorkerDied


@pytest.fixture
def tasks(qapp):
    tasks = Tasks()
    yield tasks
    tasks.close()


def outcome(qtbot, tasks, function, *arguments):
    heard = []
    tasks.start("", function, *arguments, done=heard.append, failed=heard.append)
    qtbot.waitUntil(lambda: bool(heard), timeout=60_000)
    return heard[0]


def test_a_large_table_goes_there_and_back_whole(qtbot, tasks):
    table = Table((Column.of_numbers("x", np.arange(500_000.0)),))
    back = outcome(qtbot, tasks, "engine.api:load", table)
    assert back.token == table.token and np.array_equal(back["x"].values, table["x"].values)


def test_a_crash_is_reported_and_a_call_that_never_yields_is_cancelled(qtbot, tasks):
    assert isinstance(outcome(qtbot, tasks, "os:_exit", 1), WorkerDied)
    tasks.start("", "time:sleep", 600, done=pytest.fail).cancel()
    assert outcome(qtbot, tasks, "operator:add", 2, 3) == 5


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_busy_worker_ends_with_its_parent(qtbot):
    code = (
        "import time; from workbench.jobs.tasks import Tasks; tasks = Tasks();"
        "tasks.start('', 'time:sleep', 600); print(tasks.pid, flush=True); time.sleep(600)"
    )
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as parent:
        worker = psutil.Process(int(parent.stdout.readline()))
        parent.kill()
    qtbot.waitUntil(lambda: has_ended(worker), timeout=60_000)
