"""What all editors share: a label, a reset button, and a place for the reason a value was refused."""

from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QToolButton, QWidget

from engine.errors import InputError
from engine.runtime.fields import Field
from engine.text import _
from workbench.language import tr
from workbench.widgets import Line, icon_button, label, tooltip


class Editor(QWidget):
    edited = Signal(object, bool)  # the value, and whether a gesture goes on
    finished = Signal()  # the gesture is over
    reset = Signal()
    sweep_wanted = Signal(str)  # the field's path
    is_reused = False  # true of drop-down lists: Qt's style sheets keep memory for each one that is deleted

    def __init__(self, field: Field, with_tools: bool) -> None:
        super().__init__()
        self.field, self.with_tools = field, with_tools
        self.title = Line(field.kind.label)
        self.title.setToolTip(tooltip(_("{title}: {claim}", title=field.kind.label, claim=field.kind.help)))
        self.setToolTip(tooltip(field.kind.help))
        self.complaint = label(look="error", wrap=True)
        self.complaint.hide()
        self.reset_button = icon_button("restore", _("Reset to the default"), self.reset.emit, 14)
        self.reset_button.hide()

    def tools(self) -> list[QToolButton]:
        if not (self.with_tools and self.field.can_sweep):
            return []
        text = _("Sweep: see the results at every value")
        return [
            icon_button(
                "chart-bell-curve-cumulative", text, lambda: self.sweep_wanted.emit(self.field.path), 14
            )
        ]

    def hug_title(self) -> None:
        """In a row of editors, a label stays next to its own control."""
        self.title.hugs = True

    def stack_title(self) -> None:
        """When presenting, every label stands over its control."""

    def set_aside(self) -> None:
        """Until a later lesson has the same field."""
        self.hide()

    def show_field(self, field: Field) -> None:
        self.field = field
        self.reset_button.setVisible(self.with_tools and field.value != field.default)
        self.show_value(field.automatic if field.value is None else field.value)

    def show_value(self, value: Any) -> None:
        raise NotImplementedError

    def submit(self, entry: QLineEdit) -> None:
        """Apply what was typed, or say in place why not."""
        if not entry.isModified():
            return
        text = entry.text().strip()
        try:
            value = None if self.field.optional and not text else self.field.kind.clean(text)
        except InputError as error:
            self.complain(entry, tr(error.message))
            return
        entry.setModified(False)
        self.complain(entry, "")
        self.edited.emit(value, False)

    def complain(self, entry: QLineEdit, message: str) -> None:
        if message != self.complaint.text():
            self.complaint.setText(message)
            self.complaint.setVisible(bool(message))
            entry.setProperty("wrong", bool(message))
            entry.style().polish(entry)

    def show_text(self, entry: QLineEdit, text: str) -> None:
        """Leave alone what the user is typing."""
        if not (entry.hasFocus() and entry.isModified()):
            entry.setText(text)
            entry.setCursorPosition(0)
            self.complain(entry, "")
