"""What the window asks of the live worker, and what comes back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from engine.arrays import Ints
from engine.data.sources import Source
from engine.data.table import Column
from engine.errors import InputError, Notice
from engine.project.value import Settings, Setup, ViewState
from engine.runtime.fields import Field
from engine.runtime.lesson import Preset
from engine.views import Fact, Plot, Sheet, Timeline, Viewport, Worked

PINNED = "pinned"  # in place of a plot's title


@dataclass(frozen=True)
class Request:
    setup: Setup
    view: ViewState
    selection: Ints
    pin: Setup | None
    viewports: Mapping[str, Viewport]  # of the plots on screen that follow the zoom
    have: Mapping[str, str]  # the key of each plot that the window holds
    absent: frozenset[str]  # the plots that did not apply last time
    fresh: bool  # the lesson or the data is new
    most_plots: int | None = None  # unless the user has chosen them


@dataclass(frozen=True)
class Outline:
    """What is the same in every run of a lesson."""

    lesson: str
    plots: Sequence[str]
    zooming_plots: frozenset[str]
    follows_selection: bool
    presets: Sequence[Preset]
    main: Sequence[str]
    example: Source | None
    example_settings: Settings
    takes_data: bool
    predicts: bool


@dataclass(frozen=True)
class Cell:
    key: str
    plot: Plot | None = None
    refusal: InputError | None = None


@dataclass
class Picture:
    """The quick part of a result. `cells` leaves out those that the window has."""

    outline: Outline
    fields: list[Field] = field(default_factory=list)
    titles: list[str] = field(default_factory=list)  # of the plots on show
    absent: frozenset[str] = frozenset()
    cells: dict[str, Cell] = field(default_factory=dict)
    facts: list[Fact] = field(default_factory=list)
    working: list[Worked] = field(default_factory=list)
    timeline: Timeline | None = None
    notices: list[Notice] = field(default_factory=list)
    differences: list[tuple[str, str, str]] = field(default_factory=list)  # from the pinned result
    refusal: InputError | None = None
    seconds: float = 0.0
    finished: bool = False


@dataclass
class Details:
    """The rest, computed once the controls are at rest."""

    facts: list[Fact] = field(default_factory=list)
    sheet_titles: list[str] = field(default_factory=list)
    sheet_title: str = ""
    sheet: Sheet | None = None
    rows: list[Column] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    applying: dict[str, bool] = field(default_factory=dict)  # for the plots that are not on show
