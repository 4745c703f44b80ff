"""A lesson run across a parameter's range: its facts as curves, over small pictures of the main plot."""

import math
from collections.abc import Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import (
    QListView,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QPushButton,
    QStackedWidget,
    QWidget,
)

from engine.errors import InputError
from engine.project.comparison import full_labels
from engine.project.value import Dataset, Setup
from engine.runtime.fields import Field
from engine.runtime.parameters import with_value
from engine.runtime.sweeps import sweep_values
from engine.text import _, listing
from engine.views import Plot, figure
from engine.views.sweep import Swept, sweep_curves, sweep_heatmap, sweep_sheet
from engine.views.sweep_facts import HELD_OUT, SweepPoint, best_point, fact_labels, grouped, telling_facts
from workbench.exports.exporter import Exporter
from workbench.jobs.tasks import Task
from workbench.language import tr
from workbench.panels.banners import Placard
from workbench.plots.canvas import PlotCanvas
from workbench.plots.figure import figure_image
from workbench.style import current_theme
from workbench.widgets import (
    STRETCH,
    Combo,
    caption,
    column,
    icon_button,
    label,
    make,
    row,
    text_button,
    tooltip,
)
from workbench.workspace import Workspace

VALUES_ALONE, VALUES_IN_GRID = 12, 7
THUMBNAIL = QSize(76, 52)
MOST_PLOTS = 4
SEED_COUNTS = (1, 3, 5, 10)


class SweepPanel(QWidget):
    def __init__(self, workspace: Workspace, exporter: Exporter) -> None:
        super().__init__()
        self.workspace, self.document, self.live = workspace, workspace.document, workspace.live
        self.swept: list[Swept] = []
        self.points: list[SweepPoint] = []
        self.canvases: list[PlotCanvas] = []
        self._chosen_facts: list[str] | None = None
        self._setup: Setup | None = None  # what was swept, and what its own picks have made of that
        self._task: Task | None = None
        self._seeds_run = 1
        self.first, self.second, self.seeds = (
            Combo(_("Parameter")),
            Combo(_("Second parameter")),
            Combo(_("Seeds")),
        )
        self.first.setPlaceholderText(tr(_("Parameter…")))
        counts = {
            str(n): _("Spread over {count} seeds", count=n) if n > 1 else _("One seed") for n in SEED_COUNTS
        }
        self.seeds.offer(counts, "1")
        for combo in (self.first, self.second, self.seeds):
            combo.activated.connect(self.run)
        self.facts_button, self.facts_menu = QPushButton(caption(_("Results to plot"))), QMenu(self)
        self.facts_button.setMenu(self.facts_menu)
        self.facts_menu.aboutToShow.connect(self._fill_facts_menu)
        self.run_button, self.state = (
            text_button(_("Run again"), self._run_or_stop),
            label(look="muted", wrap=True),
        )
        self.best_button = text_button(_("Use the best value"), self._use_best)
        self.export_button = icon_button(
            "table-arrow-right",
            _("Export the sweep's table…"),
            lambda: exporter.save_sheet(sweep_sheet(self.swept, self.points), _("Sweep")),
        )
        self.strip = make(
            QListWidget, viewMode=QListView.ViewMode.IconMode, iconSize=THUMBNAIL, isWrapping=False
        )
        self.strip.setAccessibleName(tr(_("The main plot at each value")))
        self.strip.setMovement(QListView.Movement.Static)
        self.strip.setFixedHeight(THUMBNAIL.height() + self.fontMetrics().height() + 18)
        self.strip.itemClicked.connect(self._pick_picture)
        self.strip.itemActivated.connect(self._pick_picture)
        self._lay_out()
        self.live.picture_changed.connect(self._follow)
        self.live.details_changed.connect(self._show_state)
        workspace.background.changed.connect(self._show_state)
        self._clear()

    def _lay_out(self) -> None:
        controls, results = QWidget(), QWidget()
        running = row(self.run_button, self.export_button)
        items = self.first, self.second, self.seeds, self.facts_button, running, self.best_button, self.state
        controls.setLayout(column(*items, STRETCH, margin=3, spacing=2))
        controls.setFixedWidth(180)
        controls.setMinimumHeight(40)
        self._plots = row(spacing=1)
        layout = column(self._plots, self.strip, spacing=0)
        layout.setStretch(0, 1)
        results.setLayout(layout)
        self.placard, self._pages = Placard(), QStackedWidget()
        self._pages.setMinimumHeight(40)
        self._pages.addWidget(self.placard)
        self._pages.addWidget(results)
        self.setLayout(row(controls, self._pages, spacing=0))

    @property
    def is_running(self) -> bool:
        return self._task in self.workspace.background.queue and bool(self._task and self._task.callbacks)

    def sweep(self, path: str) -> None:
        self._offer(path, "")
        self.run()

    def run(self) -> None:
        fields = self._fields()
        paths = [path for path in dict.fromkeys((self.first.chosen, self.second.chosen)) if path in fields]
        if self.first.chosen not in paths:
            return
        self._stop()
        count = VALUES_ALONE if len(paths) == 1 else VALUES_IN_GRID
        self.swept = [Swept(fields[path], sweep_values(fields[path], count)) for path in paths]
        self.points, self._setup = [], self.document.project.setup
        self.strip.clear()
        self.strip.setVisible(len(paths) == 1)
        self._say(_("Computing…"))
        axes = {each.field.path: each.values for each in self.swept}
        self._seeds_run = int(self.seeds.chosen) if self.seeds.isEnabled() and "seed" not in paths else 1
        self._task = self.workspace.start_in_background(
            _("Sweeping"),
            "workbench.jobs.side_jobs:sweep",
            self._setup,
            axes,
            self._seeds_run,
            item=self._take,
            failed=self._fail,
        )
        self._show_state()

    def _run_or_stop(self) -> None:
        if self.is_running:
            self._stop()
        else:
            self.run()

    def _stop(self) -> None:
        if self._task:
            self._task.cancel()

    def _fields(self) -> dict[str, Field]:
        fields = self.live.picture.fields if self.live.picture else []
        return {each.path: each for field in fields for each in field.flattened() if each.can_sweep}

    def _offer(self, first: str, second: str) -> None:
        tops, usable = self.live.picture.fields if self.live.picture else [], self._fields()
        labels = {path: text for top in tops for path, text in full_labels(top).items() if path in usable}
        self.first.offer(labels, first)
        self.second.offer({"": _("No second parameter"), **labels}, second if second in labels else "")
        self.seeds.setEnabled("seed" in labels)

    def _clear(self) -> None:
        self._stop()
        self.swept, self.points, self._setup, self._chosen_facts = [], [], None, None
        self._offer("", "")
        self._say(
            _("Choose a parameter, or press the curve button beside one, to see the results at every value.")
        )
        self._show_state()

    def _say(self, text: str) -> None:
        self.placard.say(text, {})
        self._pages.setCurrentIndex(0)

    def _follow(self) -> None:
        if self.document.in_gesture:
            return
        if self._setup and _subject(self._setup) != _subject(self.document.project.setup):
            self._clear()
        self._offer(self.first.chosen if self.swept else "", self.second.chosen)
        self._show_state()
        if self.isVisible():
            self._draw()

    def _is_outdated(self) -> bool:
        """Whether anything but the swept parameters has changed."""

        def rest(setup: Setup) -> tuple[Any, ...]:
            return (
                setup.data,
                setup.shared,
                {name: value for name, value in setup.settings.items() if name not in paths},
            )

        paths = {each.field.path for each in self.swept}
        return self._setup is not None and rest(self._setup) != rest(self.document.project.setup)

    def _show_state(self) -> None:
        self.run_button.setText(caption(_("Cancel") if self.is_running else _("Run again")))
        self.run_button.setEnabled(bool(self.swept))
        for button in (self.facts_button, self.export_button):
            button.setEnabled(any(point.facts for point in self.points))
        best = (
            None if self.is_running or self._is_outdated() else best_point(self.points, self._shown_facts())
        )
        now = {fact.name: fact.value for fact in self.live.details.facts}
        is_beaten = (
            best is not None and self._seeds_run == 1 and now.get(best.fact, math.inf) < best.error - 1e-12
        )
        self.best_button.setVisible(best is not None and not is_beaten)
        refused = [point.refusal for point in self.points if point.refusal]
        state: str = _("Click a point or a picture to use that value.") if self.points else ""
        if self._is_outdated():
            state = _("These are for earlier settings.")
        elif is_beaten:
            state = _("None of these beats the present setting.")
        elif best:
            where = listing(each.name_of(best.values[each.field.path]) for each in self.swept)
            state = _("Lowest held-out error: {error}, at {where}.", error=figure(best.error, 3), where=where)
        failures = [_("{count} values could not be run.", count=len(refused))] * bool(refused)
        self.state.setText(" ".join(map(tr, [*failures, state])))
        self.state.setToolTip(tooltip(refused[0] if refused else ""))

    def _fail(self, error: InputError) -> None:
        self._say(error.message)

    def _take(self, point: SweepPoint) -> None:
        if len(self.swept) == 1:
            item = QListWidgetItem(tr(self.swept[0].names[len(self.points)]))
            item.setToolTip(tooltip(point.refusal or item.text()))
            item.setSizeHint(
                QSize(THUMBNAIL.width() + 4, THUMBNAIL.height() + self.fontMetrics().height() + 6)
            )
            item.setTextAlignment(Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom)
            if point.plot:
                size, dpi = THUMBNAIL, 2 * 96
                image = figure_image(
                    [point.plot], size.width(), size.height(), dpi=dpi, theme=current_theme(), bare=True
                )
                item.setIcon(QIcon(QPixmap.fromImage(image)))
            self.strip.addItem(item)
        self.points.append(SweepPoint(point.values, point.facts, None, point.refusal))
        self._draw()
        self._show_state()

    def _shown_facts(self) -> list[str]:
        labels = fact_labels(self.points)
        return [name for name in self._chosen_facts or () if name in labels] or telling_facts(self.points)

    def _draw(self) -> None:
        if not any(point.facts for point in self.points):
            if self.points:
                self._say(self.points[0].refusal or _("This lesson has no numbers to plot."))
            return
        names = self._shown_facts()
        if len(self.swept) == 1:
            field = self._fields().get(self.swept[0].field.path)
            current = field and (field.automatic if field.value is None else field.value)
            plots = [sweep_curves(self.swept[0], self.points, group, current) for group in grouped(names)]
        else:
            names = names if self._chosen_facts else list(filter(HELD_OUT.fullmatch, names)) or names[:1]
            plots = [sweep_heatmap(self.swept[0], self.swept[1], self.points, name) for name in names]
        self._show_plots(plots[:MOST_PLOTS])

    def _show_plots(self, plots: list[Plot]) -> None:
        while len(self.canvases) < len(plots):
            self.canvases.append(PlotCanvas(current_theme()))
            self.canvases[-1].picked.connect(self._apply)
            self._plots.addWidget(self.canvases[-1], 1)
        self._pages.setCurrentIndex(1)
        for place, canvas in enumerate(self.canvases):
            canvas.setVisible(place < len(plots))
        for canvas, plot in zip(self.canvases, plots, strict=False):
            canvas.show_plot(plot)

    def _fill_facts_menu(self) -> None:
        self.facts_menu.clear()
        shown = self._shown_facts()
        for name, text in fact_labels(self.points).items():
            action = self.facts_menu.addAction(caption(text), partial(self._toggle_fact, name))
            action.setCheckable(True)
            action.setChecked(name in shown)

    def _toggle_fact(self, name: str) -> None:
        shown = self._shown_facts()
        self._chosen_facts = [each for each in shown if each != name] if name in shown else [name, *shown]
        self._draw()
        self._show_state()

    def _use_best(self) -> None:
        if best := best_point(self.points, self._shown_facts()):
            self._apply(best.values)

    def _pick_picture(self, item: QListWidgetItem) -> None:
        self._apply(self.points[self.strip.row(item)].values)

    def _apply(self, values: Mapping[str, Any]) -> None:
        """A value inside a learner is stored as the form would store it: as the whole learner."""
        assert self.live.picture and self._setup
        was_current, changes = not self._is_outdated(), dict[str, Any]()
        present = {field.name: field.value for field in self.live.picture.fields}
        for path, value in values.items():
            name, *inner = path.split(".")
            if inner and path not in self._fields():
                return
            changes[name] = with_value(changes.get(name, present.get(name)), inner, value)
        self.workspace.change(self._setup.lesson, changes)
        if was_current and _subject(self._setup) == _subject(self.document.project.setup):
            self._setup = self.document.project.setup


def _subject(setup: Setup) -> tuple[str, str | None]:
    """Curves for another lesson or dataset mean nothing here."""
    return setup.lesson, setup.data.id if isinstance(setup.data, Dataset) else None
