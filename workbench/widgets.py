"""Small widgets that the panels share. All of them show text as text, never as markup."""

import html
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any, TypeVar

import shiboken6
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSlider,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from workbench.language import tr
from workbench.style import icon

Box = TypeVar("Box", bound=QBoxLayout)
Made = TypeVar("Made")
STRETCH = None


def make(kind: Callable[..., Made], *args: Any, **properties: Any) -> Made:
    """Qt takes any property by keyword, but its type stubs list none that are inherited."""
    return kind(*args, **properties)


def text_box(name: str, **properties: Any) -> QLineEdit:
    """A file dropped on it goes to the window, and is not typed in as an address."""
    return make(QLineEdit, accessibleName=tr(name), acceptDrops=False, **properties)


def tooltip(text: str) -> str:
    return f"<qt>{html.escape(tr(text))}</qt>" if text else ""


def caption(text: str) -> str:
    """For buttons and menus, where & would mark a shortcut."""
    return tr(text).replace("&", "&&")


def label(text: str = "", look: str = "", wrap: bool = False) -> QLabel:
    widget = QLabel(tr(text), textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setProperty("look", look)
    return widget


class Line(QLabel):
    """Text that is cut to fit, with the whole of it as its tooltip. New text moves nothing else."""

    def __init__(self, text: str = "", look: str = "") -> None:
        super().__init__()
        self.whole = ""
        self.hugs = False  # at the right, beside what it names
        self.setProperty("look", look)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.say(text)

    def say(self, text: str) -> None:
        if tr(text) != self.whole:
            self.whole = tr(text)
            self.setToolTip(tooltip(text))
            self.setAccessibleName(self.whole)
            self.update()

    def height_of(self, text: str) -> int:
        return self.fontMetrics().boundingRect(0, 0, self.width(), 0, Qt.TextFlag.TextWordWrap, text).height()

    def paintEvent(self, event: QPaintEvent) -> None:
        side = Qt.AlignmentFlag.AlignRight if self.hugs else Qt.AlignmentFlag.AlignLeft
        flags, room = int(Qt.AlignmentFlag.AlignVCenter | side), self.rect().adjusted(0, 0, -4 * self.hugs, 0)
        shown = self.fontMetrics().elidedText(self.whole, Qt.TextElideMode.ElideRight, room.width())
        if shown != self.whole and self.height_of(self.whole) <= self.height():
            shown, flags = self.whole, flags | Qt.TextFlag.TextWordWrap
        with QPainter(self) as painter:
            painter.drawText(room, flags, shown)


class Passage(Line):
    """Takes the lines that it needs, but only when told to, so that nothing moves during a drag."""

    def fit(self) -> None:
        self.setFixedHeight(self.height_of(self.whole or " "))

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self.fit()


def size_button(button: QToolButton, size: int) -> None:
    button.setIconSize(QSize(size, size))
    button.setFixedSize(size + 8, size + 8)


def icon_button(
    name: str, text: str, clicked: Callable[[], object] | None = None, size: int = 16
) -> QToolButton:
    button = make(QToolButton, toolTip=tooltip(text), accessibleName=tr(text))
    button.setIcon(icon(name))
    size_button(button, size)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if clicked:
        button.clicked.connect(lambda: clicked())
    return button


def text_button(text: str, clicked: Callable[[], object]) -> QPushButton:
    button = QPushButton(caption(text))
    button.clicked.connect(lambda: clicked())
    return button


class Combo(QComboBox):
    """Shrinks to fit, and leaves the wheel to the panel that scrolls."""

    def __init__(self, name: str, characters: int = 6) -> None:
        super().__init__()
        self.setAccessibleName(tr(name))
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(characters)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMaxVisibleItems(24)
        self.options: dict[str, str] = {}

    def offer(self, options: dict[str, str], chosen: str | None) -> None:
        if list(options.items()) != list(self.options.items()):
            self.options = options
            self.clear()
            self.addItems([tr(text) for text in options.values()])
        self.setCurrentIndex(list(options).index(chosen) if chosen in options else -1)

    @property
    def chosen(self) -> str:
        return list(self.options)[self.currentIndex()] if self.currentIndex() >= 0 else ""

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 30, 600))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Slider(QSlider):
    def __init__(self, name: str) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setAccessibleName(tr(name))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


def _filled(box: Box, items: tuple[QWidget | QLayout | None, ...], margin: int, spacing: int) -> Box:
    box.setContentsMargins(margin, margin, margin, margin)
    box.setSpacing(spacing)
    for item in items:
        if item is STRETCH:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item)
        elif item is not None:
            box.addWidget(item, int(isinstance(item, Line)))
    return box


def row(*items: QWidget | QLayout | None, margin: int = 0, spacing: int = 4) -> QHBoxLayout:
    return _filled(QHBoxLayout(), items, margin, spacing)


def column(*items: QWidget | QLayout | None, margin: int = 0, spacing: int = 4) -> QVBoxLayout:
    return _filled(QVBoxLayout(), items, margin, spacing)


def _laid_out(layout: QLayout) -> Iterator[QWidget]:
    for item in filter(None, map(layout.itemAt, range(layout.count()))):
        if widget := item.widget():
            yield widget
        elif inner := item.layout():
            yield from _laid_out(inner)


def _tab_stops(widget: QWidget) -> Iterator[QWidget]:
    if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not isinstance(widget, QScrollArea):
        yield widget
        return
    layout = widget.layout()
    for child in _laid_out(layout) if layout else widget.children():
        if isinstance(child, QWidget) and child.isVisible() and not child.isWindow():
            yield from _tab_stops(child)


def order_tabs(panel: QWidget) -> None:
    """Tab follows the layout. Left alone, it comes to the widgets that each lesson makes last of all."""
    for first, second in pairwise(list(_tab_stops(panel))):
        QWidget.setTabOrder(first, second)


def discard(widget: QWidget) -> None:
    widget.hide()
    widget.deleteLater()


def empty(layout: QLayout) -> None:
    """Take every widget out of a layout, for good."""
    while item := layout.takeAt(0):
        if widget := item.widget():
            shiboken6.delete(item)  # nothing else owns it now
            discard(widget)
