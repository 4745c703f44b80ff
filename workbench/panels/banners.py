"""Messages in place: warnings above the plots, and a refusal instead of them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QWidget

from engine.text import _
from workbench.language import tr
from workbench.widgets import STRETCH, column, empty, icon_button, label, row, text_button

MOST_BANNERS = 2
Remedies = Mapping[str, Callable[[], object]]


@dataclass(frozen=True)
class Banner:
    text: str
    look: str = "warning"
    remedies: Remedies = field(default_factory=dict, compare=False)


class Banners(QWidget):
    """Closing one brings up the next."""

    def __init__(self) -> None:
        super().__init__()
        self.shown: list[Banner] = []
        self._all: Sequence[Banner] = ()
        self._closed: set[str] = set()
        self._box = column(spacing=1)
        self.setLayout(self._box)

    def show_banners(self, banners: Sequence[Banner]) -> None:
        self._all = banners
        self._closed &= {banner.text for banner in banners}
        waiting = [banner for banner in banners if banner.text not in self._closed]
        if waiting == self.shown:
            return
        self.shown = waiting
        empty(self._box)
        for place, banner in enumerate(waiting[:MOST_BANNERS], 1):
            text = label(banner.text, wrap=True)
            more = len(waiting) - MOST_BANNERS if place == MOST_BANNERS else 0
            layout = row(
                text,
                *(text_button(name, act) for name, act in banner.remedies.items()),
                *[label(_("{count} more", count=more), "muted")] * bool(more),
                icon_button("close", _("Dismiss"), partial(self._close, banner.text), 14),
            )
            layout.setContentsMargins(10, 2, 4, 2)
            layout.setStretch(0, 1)
            frame = QFrame()
            frame.setProperty("look", banner.look)
            frame.setLayout(layout)
            self._box.addWidget(frame)

    def _close(self, text: str) -> None:
        self._closed.add(text)
        self.show_banners(self._all)


class Placard(QFrame):
    """A message in the middle of the space where a plot would be, with the ways out."""

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("look", "paper")
        self.message = label(wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._buttons = row(spacing=8)
        self.setLayout(
            column(
                STRETCH, self.message, row(STRETCH, self._buttons, STRETCH), STRETCH, margin=24, spacing=12
            )
        )

    def say(self, text: str, remedies: Remedies) -> None:
        self.message.setText(tr(text))
        empty(self._buttons)
        for name, act in remedies.items():
            self._buttons.addWidget(text_button(name, act))
