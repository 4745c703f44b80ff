"""The editor for choosing several names, such as the features."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QPushButton,
    QSizePolicy,
    QWidget,
    QWidgetAction,
)

from engine.runtime.fields import Field
from engine.text import _, listing
from workbench.forms.editor import Editor
from workbench.forms.simple import options_of
from workbench.language import tr
from workbench.widgets import caption, column, make, row, text_button, tooltip

CHECKED, UNCHECKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked
NAME = Qt.ItemDataRole.UserRole


class ChoicesEditor(Editor):
    def __init__(self, field: Field, with_tools: bool) -> None:
        super().__init__(field, with_tools)
        self.chosen: list[str] = []
        self.button = make(QPushButton, accessibleName=tr(field.kind.label))
        self.button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.button.setMinimumWidth(80)
        self.search = make(QLineEdit, placeholderText=tr(_("Search")), accessibleName=tr(_("Search")))
        self.search.textChanged.connect(self._filter)
        self.names = make(QListWidget, uniformItemSizes=True, accessibleName=tr(field.kind.label))
        self.names.itemChanged.connect(self._toggle)
        buttons = row(
            text_button(_("All"), lambda: self._set_visible(True)),
            text_button(_("Clear"), lambda: self._set_visible(False)),
            text_button(_("Default"), self.reset.emit),
        )
        popup = QWidget()
        popup.setLayout(column(self.search, self.names, buttons, margin=6))
        self.menu = QMenu(self)
        holder = QWidgetAction(self.menu)
        holder.setDefaultWidget(popup)
        self.menu.addAction(holder)
        self.menu.aboutToShow.connect(self._fill)
        self.button.setMenu(self.menu)
        self.title.setMinimumWidth(self.fontMetrics().horizontalAdvance(self.title.whole) + 6)
        layout = row(self.title, self.reset_button, self.button, spacing=1)
        layout.setStretch(2, 2)
        self.setLayout(layout)

    def show_value(self, value: Any) -> None:
        options, before, self.chosen = options_of(self.field), self.chosen, list(value or ())
        self.button.setText(caption(_("{count:,} of {total:,}", count=len(self.chosen), total=len(options))))
        self.button.setToolTip(tooltip(listing((options.get(name, name) for name in self.chosen), most=20)))
        if self.menu.isVisible() and before != self.chosen:
            self._fill()

    def _fill(self) -> None:
        chosen, options = set(self.chosen), options_of(self.field)
        self.names.clear()
        for name in dict.fromkeys([*options, *self.chosen]):
            item = QListWidgetItem(tr(options.get(name, name)))
            item.setData(NAME, name)
            item.setCheckState(CHECKED if name in chosen else UNCHECKED)
            self.names.addItem(item)
        self._filter()

    def _items(self) -> list[QListWidgetItem]:
        return [self.names.item(index) for index in range(self.names.count())]

    def _filter(self) -> None:
        wanted = self.search.text().casefold()
        for item in self._items():
            item.setHidden(wanted not in item.text().casefold())

    def _set_visible(self, checked: bool) -> None:
        self.names.blockSignals(True)
        for item in self._items():
            if not item.isHidden():
                item.setCheckState(CHECKED if checked else UNCHECKED)
        self.names.blockSignals(False)
        self._toggle()

    def _toggle(self) -> None:
        self.chosen = [item.data(NAME) for item in self._items() if item.checkState() == CHECKED]
        self.edited.emit(self.chosen, False)
