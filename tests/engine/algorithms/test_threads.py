from threading import Event

import pytest

from engine.algorithms.threads import in_parallel, over_blocks


def test_work_within_work_keeps_its_order():
    def blocks(count):
        return over_blocks(lambda start, stop: stop - start, count, 4)

    assert in_parallel(blocks, [9, 5] * 10) == [[4, 4, 1], [4, 1]] * 10


def test_stopping_drops_the_waiting_work_and_leaves_none_running():
    begun, ended = [], []

    def work(item):
        begun.append(item)
        Event().wait(0.01)
        ended.append(item)

    def stop(done):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        in_parallel(work, range(1000), stop)
    assert sorted(begun) == sorted(ended)
    assert len(ended) < 1000
