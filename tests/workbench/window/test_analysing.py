"""The Results, Sweep and Predict panels, through the real window."""

import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

import engine
from engine.data.spelling import without_guard
from engine.project.spreadsheets import sheet_text
from engine.project.value import Dataset
from engine.views import Sheet


@pytest.fixture
def saved(monkeypatch, tmp_path):
    path = tmp_path / "saved.csv"
    monkeypatch.setattr("workbench.exports.exporter.ask_path", lambda *_: path)
    return path


def test_a_click_on_a_list_shows_all_of_it_and_a_copy_has_every_digit(person):
    results = person.window.results
    line = [fact.name for fact in results.facts.facts].index("centroids")
    person.click_item(results.facts, results.facts.model().index(line, 1))
    centroids = engine.run("kmeans").facts["centroids"]
    assert list(results.sheet.sheet_model.sheet.columns["2"]) == [each[1] for each in centroids]
    QTest.keyClick(results.facts, Qt.Key_C, Qt.ControlModifier)
    assert repr(centroids[-1][-1]) in QGuiApplication.clipboard().text()
    results.tabs.setCurrentIndex(0)
    person.wait()
    assert "Cluster" in results.sheet.sheet_model.sheet.columns


def test_copied_text_that_begins_like_a_formula_stays_text():
    text = sheet_text(Sheet({"=a": ["=1+1", "-3"], "b": [-12345.5, 2]}), [0, 1], "en")
    assert text == "'=a\tb\n'=1+1\t-12345.5\n-3\t2\n"
    assert [without_guard(each) for each in ("'=1+1", "'tis", "", "-3")] == ["=1+1", "'tis", "", "-3"]


def test_a_line_never_points_at_other_rows_after_a_sort_or_an_edit(person):
    sheet, document = person.window.results.sheet, person.document
    person.click_item(sheet, sheet.model().index(0, 0))
    chosen = document.selection.tolist()
    sheet.sortByColumn(0, Qt.DescendingOrder)
    assert not sheet.selectionModel().hasSelection() and document.selection.tolist() == chosen
    document.select(document.selection[:0])
    document.edit_table(document.table.take(slice(200, None)), "Delete")
    sheet.selectRow(1)  # before the new table of results has come
    assert len(document.selection) == 0
    person.wait()


def test_a_sweep_tunes_one_of_several_learners_and_exports_its_table(person, saved):
    person.choose_lesson("cross-validation")
    person.workspace.sweep_wanted.emit("learners.1.k")
    person.wait()
    panel = person.window.sweep
    assert "Nearest neighbours" in panel.first.currentText()
    person.click(panel.best_button)
    person.click(panel.export_button)
    table = pd.read_csv(saved)
    best = table.iloc[table["Nearest neighbours: Held-out error"].idxmin(), 0]
    assert person.settings["learners"][1]["k"] == best and len(table) == len(panel.points)
    person.document.add_dataset(Dataset(engine.sample("iris")))
    person.wait()
    assert panel.points == []


def test_a_file_with_other_spelling_and_a_column_short_is_predicted(person, survey, tmp_path, saved):
    person.open(survey)
    person.choose_lesson("logistic")
    frame = pd.read_csv(survey).head(9)
    frame[["town", "height"]].rename(columns=str.upper).to_csv(tmp_path / "new.csv", index=False)
    person.click(person.window.stage.predict_button)
    dialog = QApplication.activeModalWidget()
    dialog.open_file(str(tmp_path / "new.csv"))
    person.wait()
    assert "weight" in dialog.banners.shown[0].text and not dialog.export_button.isEnabled()
    person.click(dialog.banners.findChildren(QPushButton)[-1])
    assert "weight" in dialog.message.text() and dialog.view.header.logicalIndex(0) == 3
    person.click(dialog.export_button)
    expected = engine.run("logistic", survey).predict(frame.assign(weight=float("nan")))
    assert list(pd.read_csv(saved)["P(>50K)"]) == pytest.approx(list(expected["P(>50K)"]))
    assert len(person.document.project.datasets) == 1


def test_features_chosen_for_one_target_do_not_leak_another_lessons(person, survey):
    person.open(survey)
    person.choose_lesson("regression")
    person.workspace.change("regression", {"features": ["height", "class"]})
    person.choose_lesson("logistic")
    bar = person.window.stage.data_bar
    assert bar.target == "weight" and person.live.picture.refusal
    person.choose(bar.form.editors["target"].combo, "class")
    assert bar.form.editors["features"].chosen == ["height"] and not person.live.picture.refusal
