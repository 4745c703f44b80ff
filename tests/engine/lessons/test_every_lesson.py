"""What every lesson in the catalogue must do. `-k kmeans` picks one."""

import contextlib
import dataclasses
import pickle

import numpy as np
import pytest

import resources
from engine.data.table import Column, Table
from engine.errors import InputError
from engine.runtime.cache import Cache
from engine.runtime.catalogue import find_lesson, lesson_ids
from engine.runtime.lesson import Preset, wiring
from engine.runtime.parameters import Choice, Choices, Flag, Nested, Number
from engine.runtime.result import plain
from engine.runtime.runner import Run
from engine.text import LANGUAGES
from engine.views import CurveHandle, LineHandle, Viewport

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.fixture(params=lesson_ids())
def lesson(request):
    return find_lesson(request.param)


def facts(run):
    return {fact.name: plain(fact.value) for group in run.lesson.facts for fact in run.compute(group)}


def everything(run):
    """Compute all that the window could show, and return the plots."""
    lesson = run.lesson
    assert facts(run)
    for function in filter(None, (lesson.working, lesson.timeline)):
        run.compute(function)
    for sheet in filter(None, map(run.compute, lesson.sheets.values())):
        assert {len(values) for values in sheet.columns.values()} == {len(sheet)}
    for column in run.compute(lesson.rows) if lesson.rows else ():
        assert len(column.values) == len(run.table)
    plots = [plot for plot in map(run.compute, lesson.plots.values()) if plot is not None]
    assert plots
    return plots


def test_notes_exist_in_every_language(lesson):
    for language in LANGUAGES:
        assert (
            len((resources.ROOT / "notes" / language / f"{lesson.id}.md").read_text(encoding="utf-8")) > 300
        )


def test_declaration_is_complete(lesson):
    known = {*lesson.stage_named, "table", "step", "viewport", "selection"}
    for function in lesson.functions():
        assert set(wiring(function).inputs) <= known, function
        assert set(wiring(function).parameters) <= set(lesson.parameters), function
    assert all(parameter.kind.help for parameter in lesson.parameters.values())
    assert lesson.presets and lesson.main


def test_example_and_presets_give_titled_plots_and_working(lesson):
    cache = Cache()
    for preset in [Preset("example", "", ""), *lesson.presets]:
        run = Run.of(lesson, preset.data, preset.settings, cache=cache)
        plots = everything(run)
        assert 0 < len(facts(run)["summary"]) <= 100 and run.compute(lesson.working)
        assert all(run.compute(lesson.plots[title]) for title in preset.plots or ())
        for plot in plots:
            assert plot.title
            assert all(axis.label or axis.hidden or axis.names is not None for axis in (plot.x, plot.y)), (
                plot.title
            )
        # The window gets them from another process, and must not have to import a heavy library.
        assert not any(
            name in pickle.dumps(plots) for name in (b"scipy", b"sklearn", b"pandas", b"engine.lessons")
        )


def test_playback_and_zoom_leave_the_result_alone(lesson):
    run = Run.of(lesson, None, {})
    timeline = run.compute(lesson.timeline) if lesson.timeline else None
    for step in {0, timeline.steps // 2, timeline.steps - 1} if timeline else ():
        stepped = dataclasses.replace(run, step=step)
        everything(stepped)
        assert stepped.compute(lesson.timeline).caption
    everything(
        dataclasses.replace(
            run, viewport=Viewport(-1, 2, 0.5, 3), selection=np.arange(len(run.table or ()))[:2]
        )
    )
    last = dataclasses.replace(run, step=timeline.steps - 1 if timeline else None)
    np.testing.assert_equal(facts(last), facts(Run.of(lesson, None, {})))


def gestures(plot):
    for handle in plot.handles:
        if isinstance(handle, LineHandle):
            yield handle.changes(handle.position * 1.05)
        elif isinstance(handle, CurveHandle):
            yield handle.changes(len(handle.x) // 2)
        else:
            yield handle.changes(0, *(handle.xy[0] * 1.05))
    for mark in plot.marks:
        if mark.picks and all(len(values) for values in mark.picks.values()):
            yield {name: plain(values[0]) for name, values in mark.picks.items()}


def test_handles_and_clicks_write_valid_parameters(lesson):
    run = Run.of(lesson, None, {})
    for plot in everything(run):
        for changes in gestures(plot):
            assert facts(Run.of(lesson, None, changes, cache=run.cache))


def extremes(run, kind):
    if isinstance(kind, Number):
        return run.ask(kind.span) if kind.span else (kind.low, kind.high)
    if isinstance(kind, Choices):
        return [[]]
    if isinstance(kind, Choice):
        return list(run.ask(kind.options))[-1:] if callable(kind.options) else kind.options
    return (True, False) if isinstance(kind, Flag) else kind.titles if isinstance(kind, Nested) else ()


def test_every_parameter_at_its_ends_gives_a_result_or_a_refusal(lesson):
    base = Run.of(lesson, None, {})
    before = facts(base)
    for name, parameter in lesson.parameters.items():
        with contextlib.suppress(InputError):
            if parameter.kind.auto:
                base.ask(parameter.kind.auto)
        try:
            values = extremes(base, parameter.kind)
        except InputError:
            continue
        for value in values:
            with contextlib.suppress(InputError):
                everything(Run.of(lesson, None, {name: value}, cache=base.cache))
    np.testing.assert_equal(facts(Run.of(lesson, None, {}, cache=base.cache)), before)


def awkward_tables():
    rng = np.random.default_rng(0)
    n = 24
    a, b = Column.of_numbers("a", rng.gamma(2, size=n)), Column.of_numbers("b", rng.normal(size=n))
    kind = Column.of_strings("class", ["p", "q"] * (n // 2))
    words = ["coal mine shaft", "data mining rules", "brain scan image", "scan data"]
    text = Column.of_strings("text", [words[row % 4] for row in range(n)], "label", "text")
    colour = Column.of_strings("colour", [None, *rng.choice(["red", "green", "blue"], n - 1)])
    whole = Table((a, b, colour, text, kind))

    def with_a(values):
        return Table((Column.of_numbers("a", values), b, text, kind))

    return {
        "mixed": whole,
        "no rows": whole.take(np.arange(0)),
        "one row": whole.take(np.arange(1, 2)),
        "two rows": whole.take(np.arange(2)),
        "one class": whole.take(np.arange(0, n, 2)),
        "a lone member of a class": whole.take(np.r_[1, 0:n:2]),
        "all duplicates": whole.take(np.ones(n, int)),
        "constant": with_a(np.ones(n)),
        "all missing": with_a(np.full(n, np.nan)),
        "some missing": with_a(np.r_[np.nan, np.nan, a.values[2:]]),
        "infinite": with_a(np.r_[np.inf, a.values[1:]]),
        "one column": Table((a,)),
        "one feature": Table((a, kind)),
        "no numbers": Table((colour, kind)),
        "only text": Table((text,)),
    }


def test_awkward_data_gives_a_result_or_a_refusal(lesson):
    for name, table in awkward_tables().items() if lesson.takes_data else ():
        try:
            everything(Run.of(lesson, table, {}))
        except InputError as refusal:
            assert len(str(refusal)) > 15
        except Exception as fault:
            fault.add_note(f"on the table: {name}")
            raise


def test_a_warm_cache_gives_what_a_fresh_run_gives_and_the_input_is_untouched(lesson):
    base = Run.of(lesson, None, {})
    columns = base.table.columns if base.table is not None else ()
    before = [column.values.copy() for column in columns]
    everything(base)
    for name in (*lesson.main, *{"seed"} & set(lesson.parameters)):
        with contextlib.suppress(InputError):
            for value in list(extremes(base, lesson.parameters[name].kind))[-1:]:
                settings = {name: value if name != "seed" else 1}
                warm, fresh = Run.of(lesson, None, settings, cache=base.cache), Run.of(lesson, None, settings)
                np.testing.assert_equal(facts(warm), facts(fresh), name)
                assert warm.notices == fresh.notices, name
    np.testing.assert_equal([column.values for column in columns], before)
