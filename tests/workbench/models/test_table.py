import numpy as np
import pytest
from PySide6.QtCore import QObject, Qt

from engine.data.edits import cells, rows
from engine.data.table import Column, Table
from workbench.models.table import DETAIL, TableModel

TABLE = Table(
    (Column.of_numbers("size", [1 / 3, np.nan, 2]), Column.of_strings("<b>", ["<i>long name", "a", "b"]))
)


@pytest.fixture
def model(qapp):
    parent = QObject()
    model = TableModel(parent, editable=True)
    model.show_table(TABLE)
    yield model


def shown(model, column, role=Qt.DisplayRole):
    return [model.index(row, column).data(role) for row in range(model.rowCount())]


def test_the_model_keeps_qts_contract_through_every_change(model, qtmodeltester):
    qtmodeltester.check(model)
    model.show_results([Column.of_numbers("score", [3, 2, 1])])
    model.show_order(np.array([2, 0, 1]), ("size", True))
    model.show_table(rows.add_rows(TABLE))
    assert [model.headerData(row, Qt.Vertical) for row in range(model.rowCount())] == [*"3124+"]
    model.show_table(rows.delete_rows(TABLE, np.array([0])))
    assert (model.rowCount(), model.columnCount(), model.order) == (3, 2, None)


def test_cells_are_rounded_for_show_and_whole_for_editing(model):
    assert shown(model, 0) == ["0.3333333", "?", "2", None]
    assert shown(model, 0, Qt.EditRole) == ["0.333333333333333", "", "2", ""]


def test_headers_give_type_role_and_missing_count(model):
    assert model.headerData(0, Qt.Horizontal, DETAIL) == "ratio · feature · 1 missing"
    model.show_table(cells.fill_missing(TABLE, ["size"], "mean"))
    assert model.headerData(0, Qt.Horizontal, DETAIL) == "ratio · feature"


def test_the_users_text_is_not_markup_in_tooltips(model):
    assert "&lt;i&gt;long name" in shown(model, 1, Qt.ToolTipRole)[0]
    assert "&lt;b&gt;" in model.headerData(1, Qt.Horizontal, Qt.ToolTipRole)


def test_results_are_tinted_read_only_and_distinctly_named(model):
    model.show_results([Column.of_numbers("size", [3, 2, 1]), Column.of_numbers("stale", [1])])
    assert [each.name for each in model.results] == ["size (2)"]
    assert model.index(0, 2).data(Qt.BackgroundRole).alpha() > 0
    assert model.index(0, 0).data(Qt.BackgroundRole) is None
    assert not model.flags(model.index(0, 2)) & Qt.ItemIsEditable
