"""Finding things, the menu of a plot, and the room that text and controls get."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QCloseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from workbench.models.lectures import LectureModel


def right_click(canvas, pixels=0):
    start = canvas.rect().center()
    QTest.mousePress(canvas, Qt.RightButton, pos=start)
    QTest.mouseMove(canvas, start + QPoint(pixels, 0))
    QTest.mouseRelease(canvas, Qt.RightButton, pos=start + QPoint(pixels, 0))
    QApplication.processEvents()
    return QApplication.activePopupWidget()


def pick(person, menu, text):
    action = next(each for each in menu.actions() if each.text().startswith(text))
    person.click(menu, menu.actionGeometry(action).center())


@pytest.mark.parametrize(
    ("text", "lesson"),
    [("gini", "impurity"), ("MAP", "bayes"), ("dendrogram", "hierarchical"), ("基尼", "impurity")],
)
def test_a_lesson_is_found_by_the_words_of_its_notes(qapp, text, lesson):
    model = LectureModel(qapp)
    model.search(text)
    assert lesson in model.found[:2] and len(model.found) < 12


@pytest.mark.parametrize(
    ("text", "first"), [("english", "English"), ("chinese", "简体中文"), ("中文", "简体中文")]
)
def test_a_language_comes_before_the_texts_written_in_it(person, text, first):
    person.press("Ctrl+K")
    finder = QApplication.activePopupWidget()
    finder.search.setText(text)
    assert finder.results.topLevelItem(0).text(0) == first
    finder.close()


def test_a_right_click_opens_a_plots_menu_and_a_right_drag_only_pans(person):
    assert right_click(person.canvas, 30) is None and person.canvas.is_zoomed
    pick(person, right_click(person.canvas), "Show the whole plot")
    assert not person.canvas.is_zoomed and not person.live.view.viewports
    QApplication.clipboard().clear()
    pick(person, right_click(person.canvas), "Copy")
    assert QApplication.clipboard().image().width() > 500


def test_one_can_paint_while_presenting(person):
    person.press("F5")
    rows = len(person.document.table)
    pick(person, right_click(person.canvas), "Add points")
    assert person.window.stage.data_bar.brush.isVisible()
    person.click(person.canvas)
    assert len(person.document.table) == rows + 1


def test_presenting_shows_at_most_three_plots_and_the_sliders_that_matter(person):
    stage = person.window.stage
    person.choose_lesson("impurity")
    usual = len(stage.plots.shown)
    person.press("F5")
    assert len(stage.plots.shown) == 3
    person.press("Esc")
    assert len(stage.plots.shown) == usual
    person.choose_lesson("bayes")
    person.press("F5")
    assert {"prior_a", "prior_b"} <= set(stage.controls.editors)


def test_the_clicker_goes_on_to_a_lecture_that_has_no_scenes_yet(person):
    scenes = person.workspace.scenes
    person.press("Ctrl+D")
    person.press("PgDown")
    assert len(scenes.items) == 1
    person.choose_lesson("tree")
    person.press("PgDown")
    assert scenes.place == 1 and person.document.project.lesson == "impurity"


def test_the_parameters_take_the_height_that_they_need(person):
    panel, heights = person.window.parameters, []
    for lesson in ("kmeans", "attributes"):
        person.choose_lesson(lesson)
        assert panel.scroller.verticalScrollBar().maximum() == 0
        heights.append(panel.height())
    assert heights[1] < heights[0] - 100


def test_a_long_summary_takes_more_lines(person):
    summary = person.window.stage.summary
    one_line = summary.height()
    summary.say("A long finding. " * 12)
    summary.fit()
    assert summary.height() > 1.8 * one_line


def test_the_last_lessons_plots_and_controls_set_nothing_in_the_next(person):
    editor, canvas = person.editor("k"), person.canvas
    editor.entry.setFocus()
    QTest.keyClicks(editor.entry, "1")
    person.document.show_lesson("power")
    editor.slider.setValue(0)
    canvas.picked.emit({"k": 2})
    canvas.dragged.emit({"k": 2})
    person.wait()
    assert person.settings == {} and person.live.picture.refusal is None


def test_typing_in_a_cell_survives_the_arrival_of_results(person):
    person.window.type_table()
    view = person.window.data.view
    QTest.keyClicks(view, "1")
    person.wait()
    person.document.set_results(())
    editor = view.indexWidget(view.currentIndex())
    QTest.keyClicks(editor, "25")
    QTest.keyClick(editor, Qt.Key_Tab)
    assert list(person.document.table["x"].values) == [125]


def test_space_still_plays_after_the_focused_plot_has_gone(person):
    person.press("F5")
    list(person.window.stage.plots.shown.values())[-1].setFocus()
    person.live.look(plots=("Clusters",))
    person.wait()
    QTest.keyClick(person.window.focusWidget(), Qt.Key_Space)
    assert person.window.stage.timeline.is_playing


def test_a_floating_panel_is_remembered_though_quitting_closes_it(person, monkeypatch):
    window, dock = person.window, person.window.docks.named["results"]
    monkeypatch.setattr(window, "_at_close", None)
    dock.setFloating(True)
    window.closeEvent(QCloseEvent())
    dock.close()
    window.restoreState(window.layout_state[1])
    assert dock.isFloating() and dock.isVisible()


def test_tab_goes_down_the_parameters_of_a_new_lesson(person):
    person.choose_lesson("power")
    person.press("Ctrl+2")
    editors, visited = person.window.parameters.form.editors, []
    for _press in range(12):
        QTest.keyClick(person.window.focusWidget(), Qt.Key_Tab)
        visited += [name for name, each in editors.items() if each.isAncestorOf(person.window.focusWidget())]
    assert list(dict.fromkeys(visited))[:3] == list(editors)[:3]
