from typing import Annotated

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import InputError
from engine.runtime.cache import Cache, Outcome
from engine.runtime.lesson import Lesson
from engine.runtime.parameters import Choice, Choices, Flag, Integer, Number, Numbers
from engine.runtime.reporting import Cancelled, checkpoint, inform
from engine.runtime.runner import Run

Count = Annotated[int, Integer("Count", low=1, high=100)]


@pytest.fixture
def chain():
    calls = []

    def numbers(*, n: Count = 5):
        calls.append("numbers")
        inform("counted")
        checkpoint(0.5)
        return np.arange(n)

    def total(numbers, *, factor: Count = 1):
        calls.append("total")
        return numbers.sum() * factor

    return Lesson("power", stages=[numbers, total], plots={}, facts=[], working=total), calls


def test_a_later_parameter_does_not_redo_an_earlier_stage(chain):
    (lesson, calls), cache = chain, Cache()
    totals = [Run.of(lesson, None, {"factor": factor}, cache=cache)["total"] for factor in (1, 2, 1)]
    assert (totals, calls) == ([10, 20, 10], ["numbers", "total", "total"])


def test_a_cached_stage_repeats_its_notices_and_cannot_be_written_to(chain):
    first = Run.of(chain[0], None, {})
    first["total"]
    second = Run.of(chain[0], None, {}, cache=first.cache)
    second["total"]
    assert [notice.text for notice in second.notices] == ["counted"]
    with pytest.raises(ValueError, match="read-only"):
        second["numbers"][0] = 9


def test_a_cancelled_stage_leaves_nothing_in_the_cache(chain):
    def cancel(done, draft):
        if done:
            raise Cancelled

    (lesson, calls), cache = chain, Cache()
    with pytest.raises(Cancelled):
        Run.of(lesson, None, {}, cache=cache, watcher=cancel)["total"]
    assert Run.of(lesson, None, {}, cache=cache)["total"] == 10 and calls.count("numbers") == 2


def test_the_cache_drops_what_was_used_longest_ago():
    cache = Cache(25_000)
    for key in "abc":
        cache.put(key, Outcome(np.zeros(1000)))
    cache.get("a")
    cache.put("d", Outcome(np.zeros(1000)))
    assert cache.get("b") is None and cache.get("a") and cache.get("d")


@given(st.floats(0, 1), st.booleans())
def test_any_slider_position_gives_a_valid_value_near_it(share, log):
    kind = Number("Strength", low=0.004, high=50, log=log)
    value = kind.clean(kind.at(share))
    assert kind.share(value) == pytest.approx(share, abs=0.01)


@pytest.mark.parametrize(
    ("kind", "typed", "value"),
    [
        (Integer("k", low=1, high=9), "3.0", 3),
        (Flag("f"), "Yes", True),
        (Choice("c", options={"ward": "Ward"}), "WARD", "ward"),
        (Choices("c", options={"a": "A", "b": "B"}), "b, a,b", ["b", "a"]),
        (Numbers("n", grid=True), "1，2；3 4", [[1, 2], [3, 4]]),
    ],
)
def test_values_are_read_as_people_type_them(kind, typed, value):
    assert kind.clean(typed) == value


@pytest.mark.parametrize("typed", ["2.5", "nan", "many", "0", "10", None])
def test_a_bad_value_is_refused_by_name(typed):
    with pytest.raises(InputError, match="Clusters must be"):
        Integer("Clusters", low=1, high=9).clean(typed)
