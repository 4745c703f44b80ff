"""Lessons, forms, handles, playback, selection and undo, through the real window."""

import gc

import numpy as np
import psutil
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QTextDocument
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QScrollBar,
)

import engine
from engine.data.sources import Source
from engine.project.value import Dataset
from engine.runtime.syllabus import TITLES
from engine.views import LineHandle, PointsHandle


def handle_of(canvas, kind):
    return next(handle for handle in canvas.plot.handles if isinstance(handle, kind))


def test_one_click_on_any_lesson_shows_its_plots_and_notes(person):
    for lesson in TITLES:
        person.choose_lesson(lesson)
        assert person.live.picture.outline.lesson == lesson
        assert list(person.window.stage.plots.shown) == person.live.picture.titles != [], lesson
        assert person.window.stage.summary.whole, lesson
        assert person.window.notes.pages["notes"].formulas, lesson
        assert person.window.notes.pages["working"].formulas, lesson
        assert person.window.size().toTuple() == (1280, 720), lesson


def test_a_slider_drag_is_one_undo_step_and_gives_the_engines_numbers(person):
    before, slider = person.facts["sse"], person.editor("k").slider
    start = QPoint(round(7 + (slider.width() - 14) * slider.value() / slider.maximum()), slider.height() // 2)
    person.drag(slider, start, QPoint(slider.width() - 30, start.y()))
    assert person.settings["k"] > 6
    assert person.facts["sse"] == engine.run("kmeans", k=person.settings["k"]).facts["sse"]
    after = person.facts["sse"]
    person.press("Ctrl+Z")
    assert (person.facts["sse"], person.document.undo_stack) == (before, [])
    person.press("Ctrl+Shift+Z")
    assert person.facts["sse"] == after


def test_worked_formulas_follow_the_parameters(person):
    before = person.window.notes.pages["working"].html
    person.type_into(person.editor("k").entry, "2")
    assert person.window.notes.pages["working"].html != before


def test_the_notes_keep_their_place_and_one_document_as_numbers_change(person):
    notes = person.window.notes
    notes.verticalScrollBar().setValue(120)
    for k in "234":
        person.type_into(person.editor("k").entry, k)
    assert notes.verticalScrollBar().value() == 120
    assert len(notes.findChildren(QTextDocument)) == 1
    notes.verticalScrollBar().setValue(0)


def test_coming_back_to_a_lesson_reuses_its_lists_without_what_was_half_typed(person):
    person.choose_lesson("roc")
    learner = person.editor("learner")
    typed = next(each for each in learner.parts[0].form.walk() if hasattr(each, "slider"))
    name, shown = typed.field.name, typed.entry.text()
    QTest.keyClicks(typed.entry, "x")
    person.choose_lesson("kmeans")
    assert not learner.isVisible()
    lists = set(person.window.findChildren(QComboBox))
    person.choose_lesson("roc")
    assert person.editor("learner") is learner and learner.isVisible()
    assert learner.parts[0].form.editors[name].entry.text() == shown
    assert set(person.window.findChildren(QComboBox)) == lists


def test_a_typed_value_out_of_range_is_refused_in_place(person):
    editor, before = person.editor("k"), person.document.project
    person.type_into(editor.entry, "0")
    assert "at least 1" in editor.complaint.text() and editor.complaint.isVisible()
    assert person.document.project is before
    person.type_into(editor.entry, "3")
    assert person.settings == {"k": 3} and not editor.complaint.isVisible()
    person.click(editor.reset_button)
    assert person.settings == {} and not editor.reset_button.isVisible()


def test_more_clusters_than_rows_is_explained_and_can_be_undone(person):
    person.type_into(person.editor("k").entry, "600")
    placard = person.window.stage.plots.placard
    assert placard.isVisible() and "500" in placard.message.text()
    person.press("Ctrl+Z")
    assert not placard.isVisible() and person.window.stage.plots.shown


def test_the_seed_can_be_rolled(person):
    person.click(person.editor("seed").dice)
    assert person.editor("seed").entry.text() == str(person.settings["seed"]) != "0"


def test_a_preset_shows_its_claim_until_something_changes(person):
    preset = person.live.picture.outline.presets[0]
    person.choose(person.window.parameters.presets, preset.id)
    assert preset.claim in person.banners
    person.type_into(person.editor("k").entry, "7")
    assert preset.claim not in person.banners


def test_dragging_a_centroid_starts_by_hand_and_the_axes_keep_still(person):
    canvas = person.canvas
    x, y = handle_of(canvas, PointsHandle).xy[0]
    view = canvas.viewport()
    QTest.mousePress(canvas, Qt.LeftButton, pos=canvas.to_pixel(x, y))
    QTest.mouseMove(canvas, canvas.to_pixel(x + 2, y + 1))
    person.wait()
    assert canvas.viewport() == view
    QTest.mouseRelease(canvas, Qt.LeftButton)
    person.wait()
    starts = next(value for value in person.settings.values() if isinstance(value, list))
    assert starts[0] == pytest.approx([x + 2, y + 1], abs=0.1)
    assert len(person.document.undo_stack) == 1


@pytest.mark.parametrize("lesson", ["hierarchical", "power", "roc"])
def test_dragging_a_line_changes_the_result(person, lesson):
    person.choose_lesson(lesson)
    canvases = person.window.stage.plots.shown.values()
    canvas = next(each for each in canvases if any(isinstance(h, LineHandle) for h in each.plot.handles))
    line, view, before = handle_of(canvas, LineHandle), canvas.viewport(), person.facts["summary"]
    x, y = (view.x0 + view.x1) / 2, (view.y0 + view.y1) / 2
    start = canvas.to_pixel(line.position, y) if line.axis == "x" else canvas.to_pixel(x, line.position)
    person.drag(canvas, start, start + (QPoint(-60, 0) if line.axis == "x" else QPoint(0, 80)))
    assert line.parameter in person.settings and person.facts["summary"] != before


def test_the_timeline_steps_plays_and_stays_out_of_undo(person):
    timeline = person.window.stage.timeline
    last = timeline.caption.whole
    person.click(timeline.back_button)
    assert timeline.caption.whole != last and person.live.view.step == timeline.slider.maximum() - 1
    person.click(timeline.play_button)
    person.wait(lambda: not timeline.is_playing and not person.live.stale)
    assert (timeline.caption.whole, person.live.view.step, person.document.undo_stack) == (last, None, [])


def test_selection_is_shared_by_plots_results_and_the_table(person):
    canvas, table = person.canvas, person.document.table
    person.drag(canvas, canvas.to_pixel(-1.5, -7.5), canvas.to_pixel(7.5, -2))
    x, y = table["x"].values, table["y"].values
    inside = np.flatnonzero((x > -1.3) & (x < 7.3) & (y > -7.3) & (y < -2.2))
    assert (
        len(inside) and set(inside) <= set(person.document.selection) and len(person.document.selection) < 150
    )
    sheet = person.window.results.sheet
    person.click_item(sheet, sheet.model().index(0, 0))
    clusters = engine.run("kmeans").rows["cluster"]
    assert canvas.selection.tolist() == np.flatnonzero(clusters == sheet.model().index(0, 0).data()).tolist()


def test_plots_can_be_switched_and_maximised(person):
    stage = person.window.stage
    first, *_others, hidden = stage.chips.chips
    person.click(stage.chips.chips[hidden])
    assert hidden in stage.plots.shown
    person.click(stage.plots.slots[0].maximiser)
    assert list(stage.plots.shown) == [first] and person.canvas.size() == stage.plots.size()


def test_no_text_box_swallows_a_dropped_file(person):
    person.window.stage.data_bar.choose_tool("add")
    person.choose_lesson("logistic")
    boxes = [box for box in person.window.findChildren(QLineEdit) if box.isVisible()]
    assert len(boxes) > 2 and not any(box.acceptDrops() for box in boxes)


def test_a_dropped_file_gets_a_first_look_and_stays_across_lessons(person, survey):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(survey))])
    person.window.dropEvent(QDropEvent(QPointF(400, 300), Qt.CopyAction, data, Qt.LeftButton, Qt.NoModifier))
    person.wait()
    assert person.document.project.lesson == "explore" and person.workspace.recent_files[0] == str(survey)
    person.choose_lesson("logistic")
    assert person.window.stage.data_bar.form.editors["features"].chosen == ["height", "weight", "town"]
    said = person.window.status.line.whole
    assert all(words in said for words in ("90 of 90 rows", "2 missing values", "one-hot", "standardised"))
    person.choose(person.window.stage.data_bar.form.editors["target"].combo, "town")
    person.choose_lesson("tree")
    assert person.window.stage.data_bar.target == "town"


def test_data_that_does_not_suit_offers_the_example(person, survey):
    person.document.add_dataset(Dataset(engine.sample("iris")))
    person.choose_lesson("lsa")
    placard = person.window.stage.plots.placard
    assert "text" in placard.message.text()
    person.click(
        next(
            each
            for each in placard.findChildren(QAbstractButton)
            if "example" in each.text() and each.isVisible()
        )
    )
    assert person.window.stage.plots.shown and len(person.document.project.datasets) == 1


@pytest.mark.parametrize("content", [None, b"", bytes(range(256)) * 8])
def test_a_bad_file_is_named_in_place_and_changes_nothing(person, tmp_path, content):
    path, before = tmp_path / "bad.csv", person.document.project
    if content is not None:
        path.write_bytes(content)
    person.open(path)
    assert person.window.stage.banners.shown[0].look == "error"
    assert person.document.project is before and person.window.stage.plots.shown


def test_painting_on_a_blank_canvas_refits_the_lesson(person):
    person.press("Ctrl+K")
    person.type_into(QApplication.activePopupWidget().search, "blank canvas")
    for corner in (QPoint(150, 120), QPoint(300, 260)):
        person.drag(person.canvas, corner, corner + QPoint(30, 10))
    assert sum(person.facts["sizes"]) == len(person.document.table) > 10
    person.press("Ctrl+Z")
    person.press("Ctrl+Z")
    assert len(person.document.table) == 0


def test_the_model_predicts_typed_rows_and_other_datasets(person, survey):
    person.open(survey)
    person.choose_lesson("logistic")
    person.click(person.window.stage.predict_button)
    dialog = QApplication.activeModalWidget()
    dialog.model.setData(dialog.model.index(0, 0), "205")
    person.wait()
    assert "predicted = >50K" in dialog.answer.text()
    dialog.model.setData(dialog.model.index(0, 2), "Hull")
    person.wait()
    assert "Hull" in dialog.banners.shown[0].text
    dialog.reject()
    fitted = person.document.project.active
    person.document.add_dataset(Dataset(engine.sample("iris")))
    person.document.use_dataset(fitted)
    person.wait()
    person.click(person.window.stage.predict_button)
    dialog = QApplication.activeModalWidget()
    person.choose(dialog.source, person.document.project.datasets[-1].id)
    assert "height" in dialog.banners.shown[0].text and not dialog.keep_button.isEnabled()
    dialog.reject()


def test_a_long_job_can_be_cancelled_and_a_killed_worker_is_replaced(person):
    person.document.add_dataset(Dataset(Source("blobs", {"size": 200_000}).table()))
    person.document.set_parameters({"k": 200, "restarts": 50})
    status, placard = person.window.status, person.window.stage.plots.placard
    person.wait(status.cancel_button.isVisible)
    person.click(status.cancel_button)
    assert "Cancelled" in placard.message.text() and placard.isVisible()
    person.document.use_dataset("")
    person.wait()
    psutil.Process(person.live.worker.pid).kill()
    person.type_into(person.editor("k").entry, "4")
    assert len(person.facts["sizes"]) == 4


def test_every_control_has_an_accessible_name(person):
    person.choose_lesson("cross-validation")
    kinds = (QAbstractButton, QAbstractItemView, QAbstractSlider, QComboBox, QLineEdit)
    nameless = [
        widget
        for kind in kinds
        for widget in person.window.findChildren(kind)
        if widget.isVisible()
        and widget.focusPolicy() & Qt.TabFocus
        and not isinstance(widget, QHeaderView | QScrollBar)
        if not (widget.accessibleName() or (isinstance(widget, QAbstractButton) and widget.text()))
    ]
    assert nameless == []


def test_the_layout_can_be_reset(person):
    docks = person.window.docks.named
    docks["notes"].close()
    docks["data"].setFloating(True)
    person.press("Ctrl+K")
    person.type_into(QApplication.activePopupWidget().search, "reset layout")
    assert docks["notes"].isVisible() and not docks["data"].isFloating()
    assert person.window.size().toTuple() == (1280, 720)


def test_only_plots_that_apply_are_offered(person):
    person.choose_lesson("outliers-knn")
    run = engine.run("outliers-knn").run
    applying = [title for title, plot in run.lesson.plots.items() if run.compute(plot)]
    assert list(person.window.stage.chips.chips) == applying != list(run.lesson.plots)


def test_switching_lessons_leaves_no_widget_behind(person):
    def widgets_after_a_round():
        for lesson in ("roc", "cross-validation", "lsa", "kmeans"):
            person.choose_lesson(lesson)
        gc.collect()
        return len(QApplication.allWidgets())

    assert widgets_after_a_round() >= widgets_after_a_round()
