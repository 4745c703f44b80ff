"""Seeded random actions, taken without waiting for the last to finish."""

import random

import numpy as np
import psutil
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from engine.data.sources import Source
from engine.project.running import run_of
from engine.project.value import Dataset
from engine.runtime.syllabus import TITLES
from workbench.app import Shell, passing_preferences
from workbench.jobs.process import Fault
from workbench.panels.databar import TOOLS


def careless_actions(person, dice, survey):
    window, document, stage = person.window, person.document, person.window.stage

    def move_a_slider():
        sliders = [each.slider for each in window.parameters.form.editors.values() if hasattr(each, "slider")]
        for slider in dice.sample(sliders, min(len(sliders), 1)):
            slider.setValue(dice.randint(0, slider.maximum() // 2))

    def drag_in_a_plot():
        for canvas in list(stage.plots.shown.values())[:1]:
            start, end = (
                QPoint(dice.randrange(canvas.width()), dice.randrange(canvas.height())) for _ in "ab"
            )
            QTest.mousePress(canvas, Qt.LeftButton, pos=start)
            QTest.mouseMove(canvas, end)
            QTest.qWait(10)
            QTest.mouseRelease(canvas, Qt.LeftButton, pos=end)

    def choose_an_option():
        editors = [*window.parameters.form.editors.values(), *stage.data_bar.form.editors.values()]
        combos = [each.combo for each in editors if hasattr(each, "combo") and each.combo.count()]
        for combo in dice.sample(combos, min(len(combos), 1)):
            combo.setCurrentIndex(dice.randrange(combo.count()))
            combo.activated.emit(combo.currentIndex())

    def switch_a_plot():
        for chip in dice.sample(list(stage.chips.chips.values()), min(len(stage.chips.chips), 1)):
            chip.click()

    def try_a_preset():
        if window.parameters.presets.count():
            window.parameters.presets.activated.emit(dice.randrange(window.parameters.presets.count()))

    def upset_a_dock():
        dock = dice.choice(list(window.docks.named.values()))
        dice.choice([dock.close, dock.show, dock.raise_, lambda: dock.setFloating(not dock.isFloating())])()

    def sweep():
        if window.sweep.first.options:
            person.workspace.sweep_wanted.emit(dice.choice(list(window.sweep.first.options)))

    def use_a_sample():
        source = Source(dice.choice(["iris", "penguins", "moons"]))
        document.add_dataset(Dataset(source.table(), source))

    return [
        *[lambda: document.show_lesson(dice.choice(list(TITLES))), move_a_slider, drag_in_a_plot] * 3,
        *(choose_an_option, choose_an_option, switch_a_plot, stage.plots.maximise_focused),
        *(try_a_preset, upset_a_dock, sweep, use_a_sample, document.undo, document.redo),
        *(
            stage.timeline.toggle,
            person.workspace.toggle_pin,
            person.workspace.scenes.capture,
            window.toggle_presenting,
        ),
        lambda: person.workspace.scenes.step(dice.choice([-1, 1])),
        lambda: stage.data_bar.choose_tool(dice.choice(list(TOOLS))),
        lambda: document.use_dataset(""),
        lambda: window.open(str(survey)),
    ]


def assert_shows_the_document(person):
    person.window.stage.timeline.pause()
    person.window.sweep._stop()
    person.live.look(step=None) if person.live.view.step is not None else None
    person.wait()
    picture = person.live.picture
    assert person.live.failure is None and picture.outline.lesson == person.document.project.lesson
    assert not any(isinstance(each.refusal, Fault) for each in (picture, *person.live.cells.values()))
    if picture.refusal is None:
        run = run_of(person.document.project.setup, selection=person.document.selection)
        np.testing.assert_equal(
            [fact.value for fact in picture.facts], [fact.value for fact in run.compute(run.lesson.facts[0])]
        )


@pytest.mark.parametrize("seed", range(2))
def test_no_exception_hang_or_stale_plot(person, survey, seed):
    dice = random.Random(seed)
    actions = careless_actions(person, dice, survey)
    for turn in range(120):
        dice.choice(actions)()
        QTest.qWait(dice.choice([0, 0, 5, 40]))
        if turn % 30 == 29:
            assert_shows_the_document(person)
    for _undo in range(50):
        person.document.undo()
    assert_shows_the_document(person)


def test_quitting_during_a_long_job_leaves_no_process(qtbot, tmp_path):
    shell = Shell(passing_preferences(tmp_path, language="en"), (1280, 720))
    document = shell.workspace.document
    document.add_dataset(Dataset(Source("blobs", {"size": 200_000}).table()))
    document.set_parameters({"k": 200, "restarts": 50})
    qtbot.waitUntil(shell.window.status.cancel_button.isVisible, timeout=60_000)
    qtbot.waitUntil(lambda: "features" in shell.window.stage.data_bar.form.editors, timeout=60_000)
    assert shell.window.stage.data_bar.form.editors["features"].chosen == ["x", "y"]
    processes = [worker.pid for worker in shell.workspace.workers if worker.pid]
    shell.close()
    assert processes and not any(map(psutil.pid_exists, processes))
