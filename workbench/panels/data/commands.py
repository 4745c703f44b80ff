"""The edits as menu entries."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QMenu, QWidget

from engine.arrays import Ints
from engine.data.edits import cells, columns, rows, types
from engine.data.table import ROLE_LABELS, TYPE_LABELS, Column, ColumnType, Role, Table
from engine.project.roles import chosen_target, with_results
from engine.text import _
from workbench.language import tr
from workbench.panels.data import dialogs
from workbench.panels.data.editor import SORTING, WORK_PER_WORD, Editor, copying, rewording

MOST_ORDERED_BY_HAND = 100


def add_entry(menu: QMenu, label: str, run: Callable[[], object], enabled: object = True) -> QAction:
    action = menu.addAction(tr(label))
    action.setEnabled(bool(enabled))
    action.triggered.connect(lambda: run())
    return action


class Commands:
    def __init__(self, editor: Editor, parent: QWidget) -> None:
        self._editor, self._parent = editor, parent

    def fill_column_menu(self, menu: QMenu, chosen: Sequence[Column]) -> None:
        """For one column, or for several at once."""
        edit, first, is_one = self._editor.edit, chosen[0], len(chosen) == 1
        names = [column.name for column in chosen]
        for title, labels, current, run in (
            (_("Column type"), TYPE_LABELS, {each.type for each in chosen}, partial(self._set_type, chosen)),
            (_("Role"), ROLE_LABELS, {each.role for each in chosen}, partial(self._set_role, names)),
        ):
            submenu = menu.addMenu(tr(title))
            group = QActionGroup(submenu)
            for value, label in labels.items():
                action = group.addAction(add_entry(submenu, label, partial(run, value)))
                action.setCheckable(True)
                action.setChecked(current == {value})
        self.fill_missing_menu(menu.addMenu(tr(_("Missing values"))), chosen)
        add_entry(menu, _("Rename…"), partial(self.rename, first.name), is_one)
        add_entry(menu, _("Replace a value…"), partial(self._replace_value, first), is_one)
        add_entry(menu, _("Filter rows…"), partial(self.filter, first.name), is_one)
        menu.addSeparator()
        add_entry(menu, _("Add a column"), partial(edit, _("Add a column"), columns.add_empty_columns))
        label = _("Delete the column") if is_one else _("Delete {count} columns", count=len(chosen))
        add_entry(menu, label, partial(edit, label, columns.delete_columns, names, sets_roles=True))

    def fill_missing_menu(self, menu: QMenu, chosen: Sequence[Column]) -> None:
        """Categories get their commonest value in place of a mean or median."""
        edit, names = self._editor.edit, [column.name for column in chosen]
        has_numbers = any(not column.is_coded for column in chosen)
        for label, filler, applies in (
            (_("Fill with the mean"), "mean", has_numbers),
            (_("Fill with the median"), "median", has_numbers),
            (_("Fill with the commonest value"), "mode", True),
        ):
            add_entry(
                menu,
                label,
                partial(edit, label, cells.fill_missing, names, filler, work=SORTING * copying(chosen)),
                applies,
            )
        label = _("Delete incomplete rows")
        add_entry(menu, label, partial(self._edit_rows, label, rows.drop_incomplete_rows, names))

    def fill_row_menu(self, menu: QMenu) -> None:
        table, selection = self._editor.table, self._editor.document.selection
        add_entry(menu, _("Filter rows…"), partial(self.filter, table.names[0]), len(table))
        add_entry(menu, _("Take a random sample…"), self._sample, len(table))
        menu.addSeparator()
        for label, function in (
            (_("Keep only the selected rows"), rows.keep_rows),
            (_("Delete the selected rows"), rows.delete_rows),
        ):
            add_entry(menu, label, partial(self._edit_rows, label, function, selection), len(selection))

    def add_results(self, role: Role) -> None:
        editor, label = self._editor, _("Add results as columns")
        target = chosen_target(editor.document.project, editor.table)
        editor.edit(label, with_results, editor.document.results, role, target, sets_roles=role != "ignored")

    def rename(self, name: str) -> None:
        def answer(text: str) -> None:
            renamed = {name: " ".join(text.split())}
            self._editor.edit(_("Rename the column"), columns.rename, name, text, renamed=renamed)

        dialogs.ask_name(self._parent, name, answer)

    def filter(self, name: str) -> None:
        editor = self._editor

        def keep(name: str, condition: str, text: str) -> None:
            work = copying(editor.table.columns) + rewording([editor.table[name]])
            editor.edit(_("Filter rows"), rows.filter_rows, name, condition, text, work=work)

        def select(name: str, condition: str, text: str) -> None:
            work = rewording([editor.table[name]])
            editor.compute(
                _("Filter rows"),
                rows.matching_rows,
                editor.table,
                name,
                condition,
                text,
                work=work,
                done=found,
            )

        def found(positions: Ints) -> None:
            editor.document.select(positions)
            editor.said.emit("" if len(positions) else tr(_("No row meets the condition.")), False)

        dialogs.ask_condition(self._parent, editor.table, name, keep, select)

    def _edit_rows(self, label: str, function: Callable[..., Table], *args: object) -> None:
        self._editor.edit(label, function, *args, work=2 * copying(self._editor.table.columns))

    def _sample(self) -> None:
        dialogs.ask_sample(
            self._parent,
            self._editor.table,
            partial(self._edit_rows, _("Take a random sample"), rows.sample_rows),
        )

    def _set_role(self, names: Sequence[str], role: Role) -> None:
        self._editor.edit(_("Change a role"), columns.set_role, names, role, sets_roles=True)

    def _set_type(self, chosen: Sequence[Column], type: ColumnType) -> None:
        first, edit = chosen[0], partial(self._editor.edit, _("Change a type"))
        if (
            type == "ordinal"
            and len(chosen) == 1
            and first.is_coded
            and len(first.levels) <= MOST_ORDERED_BY_HAND
        ):
            answer = partial(edit, types.set_order, first.name, work=rewording(chosen))
            dialogs.ask_order(self._parent, first.categories()[1], answer)
        else:  # at worst, every number becomes a word
            edit(
                types.set_type,
                [column.name for column in chosen],
                type,
                work=WORK_PER_WORD * len(chosen) * len(first.values),
            )

    def _replace_value(self, column: Column) -> None:
        answer = partial(
            self._editor.edit,
            _("Replace a value"),
            cells.replace_value,
            column.name,
            work=rewording([column]),
        )
        dialogs.ask_replacement(self._parent, column, answer)
