"""Editors for a switch, a choice, words and lists of numbers."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtWidgets import QBoxLayout, QCheckBox

from engine.runtime.fields import Field
from engine.runtime.parameters import Choice
from engine.text import _
from workbench.forms.editor import Editor
from workbench.language import tr
from workbench.widgets import STRETCH, Combo, caption, column, row, text_box


def options_of(field: Field) -> dict[str, str]:
    assert isinstance(field.kind, Choice) and isinstance(field.kind.options, Mapping)
    return dict(field.kind.options)


class FlagEditor(Editor):
    def __init__(self, field: Field, with_tools: bool) -> None:
        super().__init__(field, with_tools)
        self.box = QCheckBox(caption(field.kind.label))
        self.box.clicked.connect(lambda checked: self.edited.emit(checked, False))
        self.setLayout(row(self.box, STRETCH, self.reset_button))

    def show_value(self, value: Any) -> None:
        self.box.setChecked(bool(value))


class ChoiceEditor(Editor):
    is_reused = True

    def __init__(self, field: Field, with_tools: bool) -> None:
        super().__init__(field, with_tools)
        self.combo = Combo(field.kind.label)
        self.combo.activated.connect(self._choose)
        layout = self._box = row(self.title, self.reset_button, self.combo, *self.tools(), spacing=1)
        layout.setStretch(0, 5)
        layout.setStretch(2, 6)
        self.title.setMinimumWidth(min(self.fontMetrics().horizontalAdvance(self.title.whole) + 6, 130))
        self.setLayout(layout)

    def stack_title(self) -> None:
        self._box.setDirection(QBoxLayout.Direction.TopToBottom)

    def show_value(self, value: Any) -> None:
        options = options_of(self.field)
        if value is not None and value not in options:
            options[value] = value
        if self.field.optional and self.field.automatic is None and "" not in options:
            options = {"": "—", **options}
        self.combo.offer(options, "" if value is None else value)

    def _choose(self) -> None:
        chosen = self.combo.chosen
        self.edited.emit(chosen if chosen or chosen in options_of(self.field) else None, False)


class Typed(Editor):
    def __init__(self, field: Field, with_tools: bool) -> None:
        super().__init__(field, with_tools)
        self.entry = text_box(field.kind.label)
        self.setLayout(column(row(self.title, self.reset_button), self.entry, self.complaint, spacing=1))


class WordsEditor(Typed):
    def __init__(self, field: Field, with_tools: bool) -> None:
        super().__init__(field, with_tools)
        self.entry.textEdited.connect(lambda text: self.edited.emit(text, True))
        self.entry.editingFinished.connect(self._finish)

    def _finish(self) -> None:
        self.entry.setModified(False)
        self.finished.emit()

    def show_value(self, value: Any) -> None:
        self.entry.setPlaceholderText(tr(self.field.automatic or ""))
        if (self.field.value or "") != self.entry.text():
            self.entry.setText(self.field.value or "")


class NumbersEditor(Typed):
    def __init__(self, field: Field, with_tools: bool) -> None:
        super().__init__(field, with_tools)
        self.entry.editingFinished.connect(lambda: self.submit(self.entry))

    def show_value(self, value: Any) -> None:
        lines = value if value and isinstance(value[0], list) else [value or []]
        text = "; ".join(", ".join(f"{number:.6g}" for number in line) for line in lines)
        self.entry.setPlaceholderText(text or tr(_("automatic")) if self.field.optional else "")
        self.show_text(self.entry, "" if self.field.value is None else text)
