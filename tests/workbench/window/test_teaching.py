"""Sweeps, pins, scenes, presentation mode, themes and languages, through the real window."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolButton

import engine
from engine.views import Image, Points
from workbench.jobs.messages import PINNED


def sweep(person, editor):
    person.click(
        next(each for each in editor.findChildren(QToolButton) if each.accessibleName().startswith("Sweep"))
    )
    return person.window.sweep


def test_a_sweep_draws_the_engines_curves_and_a_click_applies_a_value(person):
    person.choose_lesson("knn")
    panel = sweep(person, person.editor("k"))
    values = panel.swept[0].values
    expected = engine.sweep("knn", None, "k", values)
    training, validation = (mark for mark in panel.canvases[0].plot.marks if isinstance(mark, Points))
    assert list(training.y) == list(expected["training_error"])
    assert list(validation.y) == list(expected["validation_error"])
    assert panel.strip.count() == len(values) and not panel.strip.item(0).icon().isNull()
    person.click_item(panel.strip, panel.strip.model().index(2, 0))
    assert person.settings["k"] == values[2]
    person.click(panel.canvases[0], panel.canvases[0].to_pixel(values[0], validation.y[0]))
    assert person.settings["k"] == values[0] and "earlier" not in panel.state.text()
    person.click(person.editor("seed").dice)
    assert "earlier" in panel.state.text()


def test_two_parameters_give_a_heatmap(person):
    panel = sweep(person, person.editor("k"))
    person.choose(panel.second, "scale")
    canvas = panel.canvases[0]
    across, up = (each.values for each in panel.swept)
    grid = next(mark for mark in canvas.plot.marks if isinstance(mark, Image)).colour.values
    assert grid[1, 2] == engine.run("kmeans", k=across[2], scale=up[1]).facts["sse"]
    person.click(canvas, canvas.to_pixel(2, 1))
    assert person.settings == {"k": across[2], "scale": up[1]}


def test_a_sweep_inside_a_learner_sets_that_learner(person):
    person.choose_lesson("roc")
    person.document.set_parameters({"learner": {"id": "knn"}})
    person.wait()
    panel = sweep(person, person.editor("learner").parts[0].form.editors["k"])
    person.click_item(panel.strip, panel.strip.model().index(1, 0))
    assert person.settings["learner"]["k"] == panel.swept[0].values[1] and "learner.k" not in person.settings


def test_a_sweep_can_be_cancelled(person):
    panel = person.window.sweep
    person.workspace.sweep_wanted.emit("k")
    QTest.mouseClick(panel.run_button, Qt.LeftButton)
    person.wait()
    assert not panel.is_running and len(panel.points) < len(panel.swept[0].values)


def test_animation_plays_through_the_range_as_one_undo_step(person):
    person.choose_lesson("power")
    editor = next(each for each in person.window.parameters.form.editors.values() if hasattr(each, "player"))
    seen = set()
    QTest.mouseClick(editor.player, Qt.LeftButton)
    person.wait(lambda: seen.add(person.facts["summary"]) or len(seen) > 4)
    person.click(editor.player)
    assert not editor.player.isChecked() and not person.document.in_gesture
    assert len(person.document.undo_stack) == 2  # the lesson, and the animation


def test_a_pin_stands_beside_the_live_result_on_the_same_axes(person):
    person.press("Ctrl+P")
    person.type_into(person.editor("k").entry, "3")
    shown = person.window.stage.plots.shown
    pinned, live = shown.values()
    assert next(iter(shown)) == PINNED
    assert (pinned.plot.caption, live.plot.caption) == ("Clusters k: 5", "Clusters k: 3")
    assert pinned.viewport() == pytest.approx(live.viewport(), rel=0.05)
    results = person.window.results
    person.click(results.tabs, results.tabs.tabRect(1).center())
    assert 100 <= results.sheet.model().rowCount() <= 300 and "changed in" in results.long_caption.text()
    person.click(person.window.stage.pin_button)
    assert PINNED not in person.window.stage.plots.shown


def test_a_pin_compares_two_lessons(person, survey):
    person.open(survey)
    person.choose_lesson("knn")
    person.press("Ctrl+P")
    person.choose_lesson("logistic")
    assert person.live.picture.differences[0] == ("Lesson", "Nearest neighbours", "Logistic regression")
    assert len(person.window.stage.plots.shown) == 2


def test_scenes_bring_back_lesson_parameters_step_and_zoom(person):
    person.type_into(person.editor("k").entry, "3")
    person.press("F7")
    QTest.keyClick(person.canvas, Qt.Key_Plus)
    person.wait()
    step, view = person.live.view.step, person.live.view.viewports
    person.press("Ctrl+D")
    person.choose_lesson("power")
    panel, scenes = person.window.scenes, person.workspace.scenes
    person.click(panel.capture_button)
    scenes.setData(scenes.index(1), "<b>Power</b> & more")
    person.click(panel.buttons["arrow-up"])
    assert [scene.caption for scene in scenes.items] == ["<b>Power</b> & more", "k-means"]
    person.press("F5")
    assert person.window.stage.title_bar.heading.text() == "<b>Power</b> & more"
    person.press("PgDown")
    assert (person.document.project.lesson, person.settings, person.live.view.step) == (
        "kmeans",
        {"k": 3},
        step,
    )
    assert person.canvas.is_zoomed and list(person.live.view.viewports) == list(view)
    person.type_into(person.window.stage.controls.editors["k"].entry, "4")  # a scene stays live
    assert len(person.facts["sizes"]) == 4 and scenes.items[1].setup.settings == {"k": 3}
    person.press("PgUp")
    assert person.document.project.lesson == "power"


def test_presenting_leaves_only_plots_and_a_few_large_controls(person):
    window, stage = person.window, person.window.stage
    small = stage.summary.fontMetrics().height()
    person.press("F5")
    assert (
        not any(dock.isVisible() for dock in window.docks.named.values()) and not stage.data_bar.isVisible()
    )
    assert 1 <= len(stage.controls.editors) <= 4 and stage.summary.fontMetrics().height() > 1.3 * small
    assert stage.plots.width() == 1280 and person.canvas.picture.theme.scale > 1.3
    person.press("PgDown")  # with no scenes, the lecture's own sequence starts
    assert person.document.project.lesson == "distances" and len(person.workspace.scenes.items) > 10
    person.press("Esc")
    assert window.docks.named["lectures"].isVisible() and person.canvas.picture.theme.scale == 1


def test_language_and_theme_switch_without_losing_work(person):
    def run(name):
        person.press("Ctrl+K")
        finder = QApplication.activePopupWidget()
        finder.search.setText(name)
        QTest.keyClick(finder.search, Qt.Key_Return)
        QApplication.processEvents()
        person.wait()

    run("层次聚类")
    assert person.document.project.lesson == "hierarchical"
    project = person.document.project
    run("简体中文")
    run("dark theme")
    try:
        assert "层次聚类" in person.window.windowTitle() and "簇" in person.window.stage.summary.whole
        assert "簇" in person.window.notes.toPlainText()
        assert person.canvas.grab().toImage().pixelColor(2, 2).lightness() < 60
        assert person.document.project is project and person.document.undo_stack
    finally:
        run("english")
        run("dark theme")
    assert person.window.stage.summary.whole.isascii()


def test_the_axes_follow_an_animation(person):
    curve = list(person.window.stage.plots.shown.values())[1]
    QTest.mouseClick(person.editor("k").player, Qt.LeftButton)
    person.wait(lambda: len(person.facts["sizes"]) == 2)
    assert curve.viewport().y0 < person.facts["sse"] < curve.viewport().y1
    person.click(person.editor("k").player)


def test_a_sweep_gives_its_room_back_to_the_plots(person):
    plots = person.window.stage.plots
    before = plots.height()
    sweep(person, person.editor("k"))
    assert plots.height() < before - 80
    person.window.docks.reveal("results")
    person.wait(lambda: plots.height() == before)
    person.window.docks.reveal("sweep")
    person.wait(lambda: plots.height() < before - 80)
