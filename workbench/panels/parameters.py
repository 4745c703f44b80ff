"""The open lesson's parameters, its presets, and the settings of the generator behind its data."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtWidgets import QScrollArea, QToolButton, QWidget

from engine.data.sources import entry
from engine.project.value import Setup, ViewState
from engine.runtime.fields import Field, fields_of
from engine.runtime.parameters import resolve
from engine.text import _
from workbench.forms.form import Form
from workbench.jobs.messages import Outline
from workbench.language import tr
from workbench.panels.databar import IN_DATA_BAR
from workbench.style import icon
from workbench.widgets import STRETCH, Combo, caption, column, icon_button, make, order_tabs, row
from workbench.workspace import Workspace


class Fold(QWidget):
    """A form under a heading that opens it. It hides while the form is empty."""

    def __init__(self, title: str, form: Form) -> None:
        super().__init__()
        self.form = form
        self.heading = make(QToolButton, text=caption(title), checkable=True)
        self.heading.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.heading.toggled.connect(self._open)
        self.setLayout(column(self.heading, form))
        self._open(False)

    def _open(self, is_open: bool) -> None:
        self.heading.setIcon(icon("chevron-down" if is_open else "chevron-right"))
        self.form.setVisible(is_open)


class ParametersPanel(QWidget):
    height_wanted = Signal(int)  # to show every control

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace, self.document = workspace, workspace.document
        self._outline: Outline | None = None  # of the lesson whose presets are on offer
        self.presets = Combo(_("Try this"))
        self.presets.setPlaceholderText(tr(_("Try this…")))
        self.presets.activated.connect(self._try)
        self.form, self.more, self.generator = Form(), Form(), Form(with_tools=False)
        self._folds = Fold(_("More"), self.more), Fold(_("Generated data"), self.generator)
        workspace.bind(self.form)
        workspace.bind(self.more)
        self.generator.edited.connect(self._generate)
        self.generator.finished.connect(workspace.end_gesture)
        self.body = QWidget()
        self.body.setLayout(column(self.form, *self._folds, STRETCH, margin=8))
        self.scroller = QScrollArea(widgetResizable=True)
        self.scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.scroller.setWidget(self.body)
        self.body.installEventFilter(self)
        top = row(
            self.presets, icon_button("restore", _("Reset the parameters"), self.document.reset_parameters)
        )
        top.setContentsMargins(8, 2, 8, 0)
        top.setStretch(0, 1)
        self.setLayout(column(top, self.scroller, spacing=0))
        workspace.live.picture_changed.connect(self._refresh)
        self.document.changed.connect(self._refresh)
        self._refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Show) and self.form.editors:
            self.height_wanted.emit(self.scroller.y() + self.body.sizeHint().height())
        return False

    def focusNextPrevChild(self, forward: bool) -> bool:
        order_tabs(self)
        return super().focusNextPrevChild(forward)

    def _refresh(self) -> None:
        def listed(field: Field) -> bool:
            return field.name not in IN_DATA_BAR

        self.workspace.fill(self.form, lambda field: listed(field) and not field.kind.advanced)
        self.workspace.fill(self.more, lambda field: listed(field) and field.kind.advanced)
        source = self.document.source
        parameters = entry(source.name).parameters if source else {}
        self.generator.show_fields(
            fields_of(parameters, resolve(parameters, source.settings if source else {}))
        )
        for fold in self._folds:
            fold.setVisible(bool(fold.form.editors))
        live = self.workspace.live
        self._outline = live.picture.outline if live.picture else None
        presets = self._outline.presets if self._outline else ()
        self.presets.offer({each.id: each.title for each in presets}, live.preset.id if live.preset else None)

    def _try(self, index: int) -> None:
        assert self._outline
        preset = self._outline.presets[index]
        project = self.document.project.showing(Setup(self._outline.lesson, preset.data, preset.settings))
        self.document.commit(project, _("Try this"))
        self.workspace.live.restore(ViewState(plots=preset.plots))

    def _generate(self, name: str, value: Any, ongoing: bool) -> None:
        source = self.document.source
        assert source
        changed = replace(source, settings={**source.settings, name: value})
        self.document.set_source(changed, f"source {name}" if ongoing else None)
