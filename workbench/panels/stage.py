"""The middle of the window: the plots, and all that stands above and below them."""

from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QToolButton, QWidget

from engine.errors import Fix
from engine.project.comparison import fact_text
from engine.text import _
from workbench.forms.form import Form
from workbench.panels.banners import Banner, Banners
from workbench.panels.databar import DataBar
from workbench.panels.plots import PlotArea
from workbench.panels.presenting import MOST_PLOTS, TitleBar, controls_that_matter
from workbench.panels.timeline import TimelineBar
from workbench.style import current_theme, icon
from workbench.widgets import (
    STRETCH,
    Passage,
    caption,
    column,
    empty,
    icon_button,
    label,
    make,
    order_tabs,
    row,
    tooltip,
)
from workbench.workspace import Workspace

STALE_AFTER_MS = 250  # a quicker answer needs no mark


class PlotChips(QWidget):
    """A switch for each of the lesson's plots."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.live = workspace.live
        self.chips: dict[str, QToolButton] = {}
        self._box = row(spacing=2)
        self.setLayout(row(self._box, STRETCH))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.live.picture_changed.connect(self._refresh)

    def _refresh(self) -> None:
        picture = self.live.picture
        titles = [each for each in picture.outline.plots if each not in picture.absent] if picture else []
        if titles != list(self.chips):
            empty(self._box)
            self.chips = {title: self._chip(title) for title in titles}
        for title, chip in self.chips.items():
            chip.setChecked(picture is not None and title in picture.titles)

    def _chip(self, title: str) -> QToolButton:
        chip = make(
            QToolButton, text=caption(title), checkable=True, toolTip=tooltip(_("Show or hide this plot"))
        )
        chip.setProperty("look", "chip")
        chip.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        chip.setMinimumWidth(24)
        chip.clicked.connect(partial(self._toggle, title))
        self._box.addWidget(chip)
        return chip

    def _toggle(self, title: str) -> None:
        shown = [each for each, chip in self.chips.items() if chip.isChecked()]
        if self.live.view.maximised:
            self.live.look(maximised=title if title in shown else None)
        else:
            alone = self.live.document.project.pin is not None  # beside a pin there is room for one
            self.live.look(plots=tuple(map(str, [title] if alone or not shown else shown)))


class Stage(QFrame):
    fix_wanted = Signal(Fix)  # other import options
    options_wanted = Signal()
    predict_wanted = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace, self.document, self.live = workspace, workspace.document, workspace.live
        self.presenting = False
        self.setProperty("look", "paper")
        self.data_bar, self.chips = DataBar(workspace), PlotChips(workspace)
        self.plots = PlotArea(workspace, lambda: self.data_bar.target)
        self.data_bar.tool_changed.connect(self.plots.set_tool)
        self.banners, self.timeline = Banners(), TimelineBar(self.live)
        self.summary, self.updating = Passage(look="strong"), label(_("updating…"), "badge")
        self.pin_button = icon_button(
            "pin-outline", _("Pin this result, to compare it with the next"), workspace.toggle_pin
        )
        self.pin_button.setCheckable(True)
        self.predict_button = make(
            QToolButton, text=caption(_("Predict…")), focusPolicy=Qt.FocusPolicy.TabFocus
        )
        self.predict_button.clicked.connect(self.predict_wanted)
        self.title_bar = TitleBar(workspace)
        self.title_bar.tools_button.toggled.connect(self._show_bars)
        self.data_bar.tool_changed.connect(self._follow_tool)
        self.controls = Form(with_tools=False, across=True, stacked=True)
        self.controls.setContentsMargins(14, 2, 14, 8)
        workspace.bind(self.controls)
        self._lay_out()
        self._complaint: Banner | None = None
        self._slow = QTimer(self, singleShot=True, interval=STALE_AFTER_MS)
        self._slow.timeout.connect(self._mark_stale)
        self.live.picture_changed.connect(self._refresh)
        self.live.details_changed.connect(self._show_banners)
        self.live.state_changed.connect(self._show_state)
        self.document.changed.connect(self._follow_document)
        workspace.scenes.moved_on.connect(self._follow_scene)
        workspace.complained.connect(self.complain)
        self.present(False)
        self._follow_document()

    def _lay_out(self) -> None:
        self._switches = QWidget()
        switches = row(self.chips, self.predict_button, self.pin_button)
        switches.setContentsMargins(6, 0, 4, 0)
        switches.setStretch(0, 1)
        self._switches.setLayout(switches)
        headline = row(self.summary)
        headline.setContentsMargins(12, 2, 8, 2)
        self.updating.setParent(self)  # over the plots, so that it moves nothing
        self.updating.hide()
        top = self.title_bar, self.data_bar, self._switches, self.banners, headline
        layout = column(*top, self.plots, self.timeline, self.controls, spacing=0)
        layout.setStretchFactor(self.plots, 1)
        self.setLayout(layout)

    def present(self, presenting: bool) -> None:
        self.presenting = presenting
        self.title_bar.tools_button.setChecked(False)
        self._show_bars()
        self.live.limit_plots(MOST_PLOTS if presenting else None)
        self.timeline.scale(current_theme().scale)
        self.controls.show_fields([])
        self.plots.set_theme(current_theme())
        self._refresh()

    def complain(self, message: str, about_reading: bool = False) -> None:
        remedies = {_("Import options…"): self.options_wanted.emit} if about_reading else {}
        self._complaint = None
        self._show_banners()  # so that the same complaint comes up again after it was dismissed
        self._complaint = Banner(message, "error", remedies)
        self._show_banners()

    def focusNextPrevChild(self, forward: bool) -> bool:
        order_tabs(self)
        return super().focusNextPrevChild(forward)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self.timeline.toggle()
        else:
            super().keyPressEvent(event)

    def _show_bars(self) -> None:
        for widget in (self.data_bar, self._switches):
            widget.setVisible(not self.presenting or self.title_bar.tools_button.isChecked())
        for widget in (self.title_bar, self.controls):
            widget.setVisible(self.presenting)

    def _follow_tool(self, tool: str) -> None:
        """Painting needs the data bar, for the class to paint."""
        if self.presenting and tool not in ("select", "pan"):
            self.title_bar.tools_button.setChecked(True)

    def _mark_stale(self) -> None:
        self.updating.adjustSize()
        self.updating.move(self.plots.x() + 6, self.plots.geometry().bottom() - self.updating.height() - 2)
        self.updating.raise_()
        self.updating.show()

    def _follow_document(self) -> None:
        self._complaint = None
        pinned = self.document.project.pin is not None
        if pinned != self.pin_button.property("pinned"):
            self.pin_button.setProperty("pinned", pinned)
            self.pin_button.setIcon(icon("pin" if pinned else "pin-outline"))
        self.pin_button.setChecked(pinned)
        if self.live.stale:
            self._show_controls()
        else:
            self._refresh()

    def _follow_scene(self) -> None:
        if self.presenting:
            self.plots.take_focus()  # so that Space plays
        if not self.live.stale:  # else its caption comes with its picture, and is never over another's
            self._refresh()

    def _refresh(self) -> None:
        picture = self.live.picture
        facts = picture.facts if picture and not picture.refusal and not self.live.failure else []
        self.summary.say(next((fact_text(fact) for fact in facts if fact.name == "summary"), ""))
        if not self.live.holding:
            self.summary.fit()
        self.predict_button.setVisible(bool(picture and picture.outline.predicts and facts))
        self._slow.stop()
        self._show_state()
        self._show_banners()
        self._show_controls()
        if self.presenting:
            self.title_bar.refresh()

    def _show_controls(self) -> None:
        picture, scene = self.live.picture, self.workspace.scenes.current
        if self.presenting and picture:
            staged = scene.setup.settings if scene else ()
            names = controls_that_matter(picture.fields, picture.outline.main, staged)
            self.workspace.fill(self.controls, lambda field: field.name in names)

    def _show_state(self) -> None:
        is_working = self.live.stale and self.live.failure is None
        self.window().setProperty("computing", is_working)
        if not is_working:
            self._slow.stop()
            self.updating.hide()
        elif not self._slow.isActive():
            self._slow.start()

    def _show_banners(self) -> None:
        if self.document.in_gesture and not self._complaint and self.live.holding:
            return  # a banner would move the plot under the mouse
        banners = [self._complaint] if self._complaint else []
        picture, dataset, preset = self.live.picture, self.document.project.dataset, self.live.preset
        if preset and not self.presenting:
            banners.append(Banner(preset.claim, "note"))
        for notice in dataset.table.notices if dataset and not self.presenting else ():
            if notice.warning or notice.fix:
                fixes = {notice.fix.label: partial(self.fix_wanted.emit, notice.fix)} if notice.fix else {}
                banners.append(Banner(notice.text, "warning" if notice.warning else "note", fixes))
        if picture and not picture.refusal:
            warnings = [notice for notice in self.live.notices if notice.warning]
            banners += [Banner(each.text, "warning", self.plots.remedies(each.fix)) for each in warnings]
        self.banners.show_banners(banners)
