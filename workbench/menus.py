"""Every command of the window, in its menu."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QMenu

from engine.data.painting import blank_canvas
from engine.data.sources import Shelf, Source, entries
from engine.project.value import Dataset
from engine.runtime.syllabus import LECTURES, TITLES
from engine.text import LANGUAGES, _
from workbench.commands import Command, Menu
from workbench.language import language
from workbench.models.document import NO_ROWS, Document
from workbench.panels.databar import TOOLS
from workbench.style import current_theme, icon
from workbench.widgets import caption

if TYPE_CHECKING:
    from workbench.window import MainWindow

SHELVES: dict[Shelf, str] = {
    "real": _("Real data"),
    "text": _("Text collections"),
    "generated": _("Generated data"),
    "textbook": _("Textbook tables"),
}


def fill(widget: QMenu, menu: Menu) -> None:
    """Add a menu's items. Their shortcuts are only shown here: the window owns them."""
    for item in menu.current():
        if item is None:
            widget.addSeparator()
        elif isinstance(item, Menu):
            attach(widget.addMenu(caption(item.title)), item)
        else:
            action = widget.addAction(caption(item.label) + (f"\t{item.shortcut}" if item.shortcut else ""))
            action.triggered.connect(item.trigger)
            action.setEnabled(item.is_enabled)
            if item.icon:
                action.setIcon(icon(item.icon))
            if item.checked:
                action.setCheckable(True)
                action.setChecked(item.checked())


def with_access_key(title: str) -> str:
    """Alt and the English initial open a menu, in every language."""
    shown = caption(title)
    return f"&{shown}" if shown[0] == title[0] else f"{shown}(&{title[0]})"


def attach(widget: QMenu, menu: Menu) -> None:
    """Fill it afresh each time it opens."""

    def refill() -> None:
        for action in widget.actions():
            if submenu := action.menu():
                submenu.deleteLater()
        widget.clear()
        fill(widget, menu)

    widget.aboutToShow.connect(refill)


def _samples(document: Document, shelf: Shelf) -> list[Command]:
    def open_sample(name: str) -> None:
        document.add_dataset(Dataset(Source(name).table(), Source(name)))

    shelved = [each for each in entries().values() if each.shelf == shelf]
    return [Command(each.name, each.title, partial(open_sample, each.name)) for each in shelved]


def data_sources(window: "MainWindow") -> list[Command | Menu | None]:
    """The ways to get data, for the File menu and the data bar."""
    document, importer = window.document, window.importer

    def paint_afresh() -> None:
        document.add_dataset(Dataset(blank_canvas()))
        window.stage.data_bar.choose_tool("spray")

    def recent() -> list[Command]:
        return [
            Command(path, Path(path).name, partial(window.open, path))
            for path in window.workspace.recent_files
        ]

    return [
        Command("open", _("Open…"), window.ask_for_file, "Ctrl+O"),
        Command("open-folder", _("Open a folder of texts…"), window.ask_for_folder),
        Menu(_("Open recent"), recent),
        Menu(
            _("Open a sample"),
            [Menu(title, partial(_samples, document, shelf)) for shelf, title in SHELVES.items()],
        ),
        Command("paste", _("Paste cells as a dataset"), importer.paste, "Ctrl+Shift+V"),
        Command("new-table", _("Type a table"), window.type_table),
        Command("canvas", _("Paint on a blank canvas"), paint_afresh),
        Command("import-options", _("Import options…"), importer.show_options),
        Command(
            "close-dataset",
            _("Close this dataset"),
            lambda: document.commit(
                document.project.without_dataset(document.project.active), _("Close this dataset")
            ),
            "Ctrl+W",
            enabled=lambda: document.project.dataset is not None,
        ),
    ]


def _file(window: "MainWindow") -> Menu:
    keeper = window.keeper
    items = [
        *data_sources(window),
        None,
        Command("new", _("New project"), keeper.new, "Ctrl+N"),
        Command("save", _("Save the project"), keeper.save, "Ctrl+S"),
        Command("save-as", _("Save the project as…"), keeper.save_as, "Ctrl+Shift+S"),
        Menu(_("Export"), window.exporter.commands()),
        None,
        Command("quit", _("Quit"), window.close, "Ctrl+Q"),
    ]
    return Menu(_("File"), items)


def _tools(window: "MainWindow") -> list[Command]:
    bar = window.stage.data_bar

    def tool(place: int, name: str, text: str) -> Command:
        choose = partial(bar.choose_tool, name)
        return Command(name, text, choose, f"Alt+{place}", checked=lambda: bar.tool.chosen == name)

    return [tool(place, name, text) for place, (name, (_icon, text)) in enumerate(TOOLS.items(), 1)]


def plot_menu(window: "MainWindow", title: str) -> Menu:
    """For a right-click on one plot."""
    plots, exporter = window.stage.plots, window.exporter
    canvas = plots.shown[title]
    exports = {each.id: each for each in exporter.commands()}
    items = [
        replace(exports["copy-figure"], run=partial(exporter.copy, title), shortcut=""),
        replace(exports["export-figure"], label=_("Export the plot…"), run=partial(exporter.figure, title)),
        None,
        Command("maximise", _("Maximise or restore this plot"), partial(plots.maximise, title), "Ctrl+M"),
        Command(
            "whole",
            _("Show the whole plot again"),
            partial(plots.show_whole, title),
            enabled=lambda: canvas.is_zoomed,
        ),
    ]
    can_paint = canvas.plot is not None and canvas.plot.columns is not None
    return Menu("", [*items, None, *_tools(window)] if can_paint else items)


def _edit(window: "MainWindow") -> Menu:
    document = window.document

    def items() -> list[Command | None]:
        undo, redo = document.undo_stack, document.redo_stack
        undo_label = _("Undo: {edit}", edit=undo[-1][1]) if undo else _("Undo")
        redo_label = _("Redo: {edit}", edit=redo[-1][1]) if redo else _("Redo")
        return [
            Command("undo", undo_label, document.undo, "Ctrl+Z", enabled=lambda: bool(document.undo_stack)),
            Command(
                "redo", redo_label, document.redo, "Ctrl+Shift+Z", enabled=lambda: bool(document.redo_stack)
            ),
            None,
            Command("select-none", _("Select no rows"), lambda: document.select(NO_ROWS), "Ctrl+Shift+A"),
            Command("invert", _("Invert the selection"), invert, "Ctrl+I"),
            None,
            *_tools(window),
        ]

    def invert() -> None:
        document.select(np.delete(np.arange(len(document.table or ())), document.selection))

    return Menu(_("Edit"), items)


def _lesson(window: "MainWindow") -> Menu:
    workspace, document, live, timeline = (
        window.workspace,
        window.document,
        window.workspace.live,
        window.stage.timeline,
    )

    def neighbour(by: int) -> None:
        names = list(TITLES)
        document.show_lesson(names[(names.index(document.project.lesson) + by) % len(names)])

    def predicts() -> bool:
        return live.picture is not None and live.picture.outline.predicts and not live.picture.refusal

    items = [
        Command("find", _("Find a lesson or command"), window.find_command, "Ctrl+K"),
        Command("next-lesson", _("Next lesson"), partial(neighbour, 1), "Ctrl+]"),
        Command("previous-lesson", _("Previous lesson"), partial(neighbour, -1), "Ctrl+["),
        None,
        Command("play", _("Play or pause"), timeline.toggle, "F6", enabled=timeline.isVisible),
        Command("back", _("Step back"), partial(timeline.step, -1), "F7", enabled=timeline.isVisible),
        Command("forward", _("Step forward"), partial(timeline.step, 1), "F8", enabled=timeline.isVisible),
        None,
        Command(
            "pin",
            _("Pin this result"),
            workspace.toggle_pin,
            "Ctrl+P",
            checked=lambda: bool(document.project.pin),
        ),
        Command("predict", _("Predict…"), window.predict, "Ctrl+R", enabled=predicts),
        Command("reset", _("Reset the parameters"), document.reset_parameters),
        Command("cancel", _("Cancel"), workspace.cancel, "Ctrl+.", enabled=lambda: not workspace.is_settled),
    ]
    return Menu(_("Lesson"), items)


def _teach(window: "MainWindow") -> Menu:
    scenes = window.workspace.scenes
    lectures = [
        Command(f"scenes-{each.id}", each.title, partial(window.add_scenes, each)) for each in LECTURES
    ]
    items = [
        Command(
            "present",
            _("Presentation mode"),
            window.toggle_presenting,
            "F5",
            checked=lambda: window.presenting,
        ),
        None,
        Command("capture", _("Capture a scene"), window.capture_scene, "Ctrl+D"),
        Menu(_("Add a lecture's scenes"), lectures),
        Command("next-scene", _("Next scene"), partial(scenes.step, 1), "PgDown"),
        Command("previous-scene", _("Previous scene"), partial(scenes.step, -1), "PgUp"),
    ]
    return Menu(_("Teach"), items)


def _view(window: "MainWindow") -> Menu:
    docks = window.docks
    panels = [
        Command(name, docks.titles[name], partial(docks.reveal, name, focus=True), f"Ctrl+{place}")
        for place, name in enumerate(docks.titles, 1)
    ]
    dark = Command("dark", _("Dark theme"), window.toggle_theme, "Ctrl+Shift+D")
    languages = [
        Command(
            QLocale.languageToString(QLocale(code).language()).lower(),  # so that Ctrl+K finds "Chinese"
            name,
            partial(window.switch_language, code),
            checked=partial(lambda code: language() == code, code),
        )
        for code, name in LANGUAGES.items()
    ]
    items = [
        *panels,
        Command("plots", _("Plots"), window.stage.plots.take_focus, "Ctrl+0"),
        Command(
            "maximise", _("Maximise or restore this plot"), window.stage.plots.maximise_focused, "Ctrl+M"
        ),
        Command("layout", _("Reset the layout"), docks.reset),
        None,
        replace(dark, checked=lambda: current_theme().is_dark),
        Menu("Language / 语言", languages),
    ]
    return Menu(_("View"), items)


def menus_of(window: "MainWindow") -> list[Menu]:
    about = [
        Command("tips", _("Mouse and keys"), window.show_tips, "F1"),
        Command("credits", _("About, and data credits"), window.show_credits),
    ]
    return [
        _file(window),
        _edit(window),
        _lesson(window),
        _teach(window),
        _view(window),
        Menu(_("Help"), about),
    ]
