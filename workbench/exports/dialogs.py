"""The questions that exports ask. Each dialog calls back with the answer and deletes itself."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QDoubleSpinBox, QWidget

from engine.runtime.fields import Field
from engine.runtime.sweeps import sweep_values
from engine.text import _
from workbench.language import tr
from workbench.panels.data.dialogs import Question
from workbench.plots.figure import MOST_PIXELS, SCREEN_DPI
from workbench.widgets import Combo, label

CM_IN_INCH = 2.54
ONE_PLOT_CM = (16.0, 11.0)
SEVERAL_PLOTS_CM = (27.0, 18.0)
ANIMATED_VALUES = 24


def _choice(question: Question, name: str, options: Mapping[str, str], chosen: str | None = None) -> Combo:
    combo = Combo(name, 26)
    combo.offer(dict(options), chosen if chosen in options else next(iter(options)))
    question.add_field(name, combo)
    return combo


def _number(
    question: Question, name: str, unit: str, bounds: tuple[float, float], value: float, decimals: int = 0
) -> QDoubleSpinBox:
    box = QDoubleSpinBox(decimals=decimals, suffix=f" {tr(unit)}")
    box.setRange(*bounds)
    box.setValue(value)
    box.setCorrectionMode(QDoubleSpinBox.CorrectionMode.CorrectToNearestValue)
    question.add_field(name, box)
    return box


def ask_figure(
    parent: QWidget,
    preferences: QSettings,
    groups: Mapping[str, Sequence[str]],
    chosen: str | None,
    answer: Callable[[str, int, int, int], object],
) -> None:
    """`groups` has the plots' titles under each choice. The size comes back in pixels at 96 dpi."""
    question = Question(parent, _("Export a figure"))
    what = _choice(question, _("Plot"), {name: name for name in groups}, chosen)
    width, height = (_number(question, name, _("cm"), (4, 120), 0, 1) for name in (_("Width"), _("Height")))
    dpi = _number(question, _("Resolution"), _("dpi"), (50, 1200), 300)
    outcome = label(look="muted")
    question.form.addRow("", outcome)

    def remembered() -> dict[str, tuple[QDoubleSpinBox, float]]:
        kind, usual = ("one", ONE_PLOT_CM) if len(groups[what.chosen]) == 1 else ("several", SEVERAL_PLOTS_CM)
        return {f"{kind}/width": (width, usual[0]), f"{kind}/height": (height, usual[1]), "dpi": (dpi, 300)}

    def size() -> list[int]:
        return [round(box.value() / CM_IN_INCH * SCREEN_DPI) for box in (width, height)]

    def recall() -> None:
        for key, (box, usual) in remembered().items():
            box.setValue(float(str(preferences.value(f"figure/{key}", usual))))

    def describe() -> None:
        across, down = (round(side * dpi.value() / SCREEN_DPI) for side in size())
        pixels = _("{across:,} × {down:,} pixels as PNG", across=across, down=down)
        button.setEnabled(across * down <= MOST_PIXELS)
        outcome.setText(
            tr(pixels if button.isEnabled() else _("Too large: lower the size or the resolution."))
        )

    def accept() -> None:
        for key, (box, _usual) in remembered().items():
            preferences.setValue(f"figure/{key}", box.value())
        answer(what.chosen, size()[0], size()[1], round(dpi.value()))

    button = question.add_answer(_("Export…"), accept)
    what.currentIndexChanged.connect(lambda: recall())
    for box in (width, height, dpi):
        box.valueChanged.connect(lambda: describe())
    recall()
    question.open()


def ask_animation(
    parent: QWidget,
    titles: Sequence[str],
    steps: int,
    fields: Sequence[Field],
    answer: Callable[[str, int, int, int, str, Sequence[Any]], object],
) -> None:
    """The answer is a plot's title, its size, milliseconds a frame, and any parameter with its values."""
    question = Question(parent, _("Export an animation"))
    values = {field.path: sweep_values(field, ANIMATED_VALUES) for field in fields}
    options = {"": _("The algorithm's {steps:,} steps", steps=steps)} if steps else {}
    options |= {
        field.path: _("{label} ({count} values)", label=field.kind.label, count=len(values[field.path]))
        for field in fields
    }
    moving = _choice(question, _("Animate"), options)
    plot = _choice(question, _("Plot"), {title: title for title in titles})
    width = _number(question, _("Width"), _("pixels"), (320, 1920), 960)
    height = _number(question, _("Height"), _("pixels"), (320, 1440), 720)
    pace = _number(question, _("Each frame"), _("ms"), (20, 10_000), 0)
    pace.setSingleStep(50)

    def suit_pace() -> None:
        pace.setValue(800 if len(values.get(moving.chosen, range(steps))) <= 20 else 250)

    def accept() -> None:
        across, down, frame_ms = (round(box.value()) for box in (width, height, pace))
        answer(plot.chosen, across, down, frame_ms, moving.chosen, values.get(moving.chosen, ()))

    moving.currentIndexChanged.connect(lambda: suit_pace())
    suit_pace()
    question.add_answer(_("Export…"), accept)
    question.open()


def ask_table(parent: QWidget, titles: Sequence[str], chosen: str, answer: Callable[[str], object]) -> None:
    question = Question(parent, _("Export a table"))
    table = _choice(question, _("Table"), {title: title for title in titles}, chosen)
    question.add_answer(_("Export…"), lambda: answer(table.chosen))
    question.open()
