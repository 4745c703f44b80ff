"""What the Help menu shows."""

import html
from collections.abc import Iterable, Sequence
from importlib.metadata import version

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QTextBrowser, QWidget

from engine.data.sources import entries
from engine.text import _
from workbench.commands import Menu
from workbench.language import tr
from workbench.widgets import column, make

GESTURES = {
    _("Drag in a plot"): _("Select rows, or move a handle. Shift adds to the selection."),
    _("Wheel"): _("Zoom. Over an axis, zoom along that axis alone."),
    _("Right-drag"): _("Pan"),
    _("Right-click"): _("Copy, export or paint in a plot"),
    _("Double-click"): _("Show the whole plot again"),
    _("Tab, then arrows"): _("Move a plot's handles"),
    _("Space"): _("Play or pause"),
}


def _show(parent: QWidget, title: str, lines: Iterable[tuple[str, str]]) -> None:
    dialog = QDialog(parent)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle(tr(title))
    browser = make(QTextBrowser, openLinks=False, accessibleName=tr(title))
    cells = ((html.escape(tr(name)), html.escape(tr(text))) for name, text in lines)
    rows = "".join(f"<tr><td><b>{name}</b></td><td>{text}</td></tr>" for name, text in cells)
    browser.setHtml(f'<table cellpadding="4">{rows}</table>')
    dialog.setLayout(column(browser))
    dialog.resize(640, 520)
    dialog.open()


def show_tips(parent: QWidget, menus: Sequence[Menu]) -> None:
    keys = [
        (each.shortcut, f"{tr(menu.title)} > {tr(each.label)}")
        for menu in menus
        for each in menu.with_shortcuts()
    ]
    _show(parent, _("Mouse and keys"), [*GESTURES.items(), *keys])


def show_credits(parent: QWidget) -> None:
    credits = [(each.title, each.credit) for each in entries().values() if each.credit]
    _show(
        parent, _("About, and data credits"), [("Lecture Workbench", version("lecture-workbench")), *credits]
    )
