"""Editors for a number and for a seed."""

import secrets
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QToolButton

from engine.runtime.fields import Field
from engine.runtime.parameters import Integer, Number
from engine.text import _
from workbench.forms.editor import Editor
from workbench.style import icon
from workbench.widgets import Slider, column, icon_button, row, text_box

POSITIONS = 200
ANIMATION_MS = 6000
ANIMATION_FRAMES = 60


class Entered(Editor):
    """A number with a box to type it in."""

    def __init__(self, field: Field, with_tools: bool) -> None:
        super().__init__(field, with_tools)
        self.entry = text_box(field.kind.label, alignment=Qt.AlignmentFlag.AlignRight)
        self.entry.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * (8 if with_tools else 11) + 12)
        self.entry.editingFinished.connect(lambda: self.submit(self.entry))

    def show_value(self, value: Any) -> None:
        text = "" if value is None else str(value) if isinstance(value, int) else f"{value:.5g}"
        self.entry.setPlaceholderText(text or "—")
        self.show_text(self.entry, "" if self.field.value is None else text)


class SeedEditor(Entered):
    def __init__(self, field: Field, with_tools: bool) -> None:
        super().__init__(field, with_tools)
        self.dice = icon_button("dice-5-outline", _("Draw again with a new seed"), self._roll, 14)
        self.setLayout(
            column(
                row(self.title, self.reset_button, self.entry, self.dice, *self.tools(), spacing=1),
                self.complaint,
            )
        )

    def stack_title(self) -> None:
        self.hug_title()

    def _roll(self) -> None:
        self.edited.emit(1 + (self.field.value + secrets.randbelow(9998)) % 9999, False)


class NumberEditor(Entered):
    def __init__(self, field: Field, with_tools: bool) -> None:
        super().__init__(field, with_tools)
        self.slider = Slider(field.kind.label)
        self.slider.valueChanged.connect(self._slide)
        self.slider.sliderReleased.connect(self.finished)
        self.player: QToolButton = icon_button("play-outline", _("Animate: play through the range"), size=14)
        self.player.setCheckable(True)
        self.player.toggled.connect(self._animate)
        self.slider.sliderPressed.connect(lambda: self.player.setChecked(False))
        self._clock = QTimer(self)
        self._clock.timeout.connect(self._advance)
        self._position = 0
        top = row(self.title, self.reset_button, self.entry, self.player, *self.tools(), spacing=1)
        self.setLayout(column(top, self.slider, self.complaint, spacing=0))

    @property
    def kind(self) -> Number:
        assert isinstance(self.field.kind, Number)
        return self.field.kind

    def show_value(self, value: Any) -> None:
        super().show_value(value)
        if self.slider.isSliderDown() or self._clock.isActive():
            return
        kind = self.kind
        whole = isinstance(kind, Integer) and not kind.log
        positions = max(min(int(kind.high - kind.low), POSITIONS), 1) if whole else POSITIONS
        self.slider.blockSignals(True)
        self.slider.setRange(0, positions)
        self.slider.setPageStep(max(positions // 10, 1))
        # A key press that changed no value must still move the knob on, or it would stick.
        if value is None or kind.at(self.slider.value() / positions) != value:
            self.slider.setValue(0 if value is None else round(kind.share(value) * positions))
        self.slider.blockSignals(False)

    def _slide(self, position: int) -> None:
        value = self.kind.at(position / self.slider.maximum())
        self.entry.setModified(False)
        self.edited.emit(value, self.slider.isSliderDown() or self._clock.isActive())

    def _animate(self, playing: bool) -> None:
        self.player.setIcon(icon("pause" if playing else "play-outline"))
        self.window().setProperty("animating", playing)
        if playing:
            self._position = -self._stride
            self._clock.start(min(ANIMATION_MS * self._stride // self.slider.maximum(), 700))
            self._advance()
        else:
            self._clock.stop()
            self.finished.emit()

    @property
    def _stride(self) -> int:
        return max(self.slider.maximum() // ANIMATION_FRAMES, 1)

    def _advance(self) -> None:
        if self._position >= self.slider.maximum():
            self.player.setChecked(False)
        elif not self.window().property("computing"):  # every value gets its picture
            self._position += self._stride
            self.slider.setValue(self._position)

    def hideEvent(self, event: QHideEvent) -> None:
        self.player.setChecked(False)
