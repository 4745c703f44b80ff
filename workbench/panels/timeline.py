"""Playback of an algorithm's steps."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

from engine.text import _
from workbench.models.live import Live
from workbench.style import icon
from workbench.widgets import Line, Slider, icon_button, label, row, size_button

SLOWEST_STEP_MS = 700
LONGEST_PLAY_MS = 15_000
FRAME_MS = 40
ICON_SIZE = 18


class TimelineBar(QWidget):
    def __init__(self, live: Live) -> None:
        super().__init__()
        self.live = live
        self.slider = Slider(_("Step"))
        self.slider.setMinimumWidth(90)
        self.slider.valueChanged.connect(self._go)
        self.slider.sliderPressed.connect(self.pause)
        self.play_button = icon_button("play", _("Play or pause"), self.toggle)
        self.back_button = icon_button("step-backward", _("Step back"), lambda: self.step(-1))
        self.next_button = icon_button("step-forward", _("Step forward"), lambda: self.step(1))
        first = icon_button("skip-backward", _("First step"), lambda: self.step(-self.slider.maximum()))
        self.count, self.caption = label(look="muted"), Line()
        self.caption.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        buttons = row(first, self.back_button, self.play_button, self.next_button, spacing=0)
        layout = row(buttons, self.slider, self.count, self.caption, margin=2, spacing=8)
        layout.setStretch(1, 1)
        layout.setStretch(3, 4)
        self.setLayout(layout)
        self._clock = QTimer(self)
        self._clock.timeout.connect(self._advance)
        live.picture_changed.connect(self._refresh)
        live.view_restored.connect(self.pause)
        self.hide()

    @property
    def is_playing(self) -> bool:
        return self._clock.isActive()

    def scale(self, by: float) -> None:
        """With room for a caption of two lines."""
        for button in self.findChildren(QToolButton):
            size_button(button, round(ICON_SIZE * by))
        self.caption.ensurePolished()
        self.setFixedHeight(max(self.caption.height_of("Ag\nAg"), self.play_button.height()) + 4)

    def toggle(self) -> None:
        if self.is_playing or self.isHidden():
            self.pause()
            return
        if self.slider.value() == self.slider.maximum():
            self.slider.setValue(0)
        self._clock.start(min(max(LONGEST_PLAY_MS // (self.slider.maximum() + 1), FRAME_MS), SLOWEST_STEP_MS))
        self.play_button.setIcon(icon("pause"))

    def pause(self) -> None:
        self._clock.stop()
        self.play_button.setIcon(icon("play"))

    def step(self, by: int) -> None:
        self.pause()
        self.slider.setValue(self.slider.value() + by)

    def _advance(self) -> None:
        if self.slider.value() == self.slider.maximum():
            self.pause()
        elif not self.live.stale:
            stride = max(self.slider.maximum() * FRAME_MS // LONGEST_PLAY_MS, 1)
            self.slider.setValue(self.slider.value() + stride)

    def _go(self, step: int) -> None:
        self.live.look(step=None if step == self.slider.maximum() else step)

    def _refresh(self) -> None:
        picture = self.live.picture
        timeline = picture.timeline if picture and not picture.refusal else None
        self.setVisible(timeline is not None)
        if timeline is None:
            self.pause()
            return
        last, step = timeline.steps - 1, self.live.view.step
        self.slider.blockSignals(True)
        self.slider.setRange(0, last)
        self.slider.setValue(last if step is None else step)
        self.slider.blockSignals(False)
        self.count.setMinimumWidth(self.count.fontMetrics().horizontalAdvance(f"{last + 1}/{last + 1}") + 4)
        self.count.setText(f"{self.slider.value() + 1}/{last + 1}")
        self.caption.say(timeline.caption)
