"""The user's whole work as one immutable value. Every gesture makes a new one."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from engine.data.sources import Source
from engine.data.table import Table, new_token
from engine.views import Viewport

EXAMPLE = ""  # in place of a dataset's id: each lesson's own example
EVERY_LESSON = "*"  # in place of a lesson's id: the settings that follow a dataset from lesson to lesson
SHARED_PARAMETERS = ("target", "features", "missing")
SUFFIX = ".workbench"  # of a project file

Settings = Mapping[str, Any]


@dataclass(frozen=True)
class Dataset:
    table: Table
    source: Source | None = None  # the sample or generator that makes it, until it is edited
    path: str = ""  # the file it was read from, with the import options
    options: Settings = field(default_factory=dict)
    id: str = field(default_factory=new_token)


@dataclass(frozen=True)
class Setup:
    """All that decides a result. With no data, the lesson runs on its example."""

    lesson: str
    data: Dataset | Source | None = None
    settings: Settings = field(default_factory=dict)
    shared: Settings = field(default_factory=dict)  # these apply where the lesson has such a parameter

    @property
    def input(self) -> Table | Source | None:
        return (self.data.source or self.data.table) if isinstance(self.data, Dataset) else self.data

    @property
    def chosen(self) -> Settings:
        """All that the user set."""
        return {**self.shared, **self.settings}

    def with_settings(self, changes: Settings) -> "Setup":
        return replace(self, settings={**self.settings, **changes})


@dataclass(frozen=True)
class ViewState:
    """How a result is looked at. Scenes keep it; undo does not. Plots go by their English titles."""

    step: int | None = None
    plots: tuple[str, ...] | None = None  # those on show; None is the lesson's own choice
    viewports: Mapping[str, Viewport] = field(default_factory=dict)  # of the plots that were zoomed
    maximised: str | None = None


@dataclass(frozen=True)
class Scene:
    caption: str
    setup: Setup
    view: ViewState = field(default_factory=ViewState)
    id: str = field(default_factory=new_token)


@dataclass(frozen=True)
class Project:
    lesson: str = "kmeans"
    datasets: tuple[Dataset, ...] = ()
    active: str = EXAMPLE
    settings: Mapping[tuple[str, str], Settings] = field(default_factory=dict)  # by lesson and dataset id
    examples: Mapping[str, Source] = field(default_factory=dict)  # where a lesson's example was changed
    pin: Setup | None = None
    scenes: tuple[Scene, ...] = ()

    @property
    def dataset(self) -> Dataset | None:
        return next((each for each in self.datasets if each.id == self.active), None)

    @property
    def setup(self) -> Setup:
        return Setup(
            self.lesson,
            self.dataset or self.examples.get(self.lesson),
            self.settings.get((self.lesson, self.active), {}),
            self.settings.get((EVERY_LESSON, self.active), {}),
        )

    def with_settings(self, changes: Settings) -> "Project":
        """A newly chosen target leaves the features that were chosen by hand."""
        settings, features = dict(self.settings), self.setup.chosen.get("features")
        if features and changes.get("target") in features:
            changes = {
                "features": [each for each in features if each != changes["target"]] or None,
                **changes,
            }
        for name, value in changes.items():
            is_shared = self.active != EXAMPLE and name in SHARED_PARAMETERS
            key = (EVERY_LESSON if is_shared else self.lesson, self.active)
            settings[key] = {**settings.get(key, {}), name: value}
        return replace(self, settings=settings)

    def without_settings(self, *names: str) -> "Project":
        """Back to the defaults: for the named parameters, or for all of the lesson's own."""
        settings = dict(self.settings)
        for lesson in (self.lesson, EVERY_LESSON) if names else (self.lesson,):
            kept = settings.get((lesson, self.active), {}) if names else {}
            settings[lesson, self.active] = {name: kept[name] for name in kept if name not in names}
        return replace(self, settings=settings)

    def with_dataset(self, dataset: Dataset) -> "Project":
        """Add the dataset, or replace the one with its id, and make it the active one."""
        datasets = {**{each.id: each for each in self.datasets}, dataset.id: dataset}
        return replace(self, datasets=tuple(datasets.values()), active=dataset.id)

    def without_dataset(self, id: str) -> "Project":
        datasets = tuple(each for each in self.datasets if each.id != id)
        settings = {key: each for key, each in self.settings.items() if key[1] != id}
        active = self.active if self.active != id else datasets[-1].id if datasets else EXAMPLE
        return replace(self, datasets=datasets, settings=settings, active=active)

    def showing(self, setup: Setup) -> "Project":
        """Go to a preset, pin or scene. Data edited since it was captured comes back as a further dataset."""
        project = replace(self, lesson=setup.lesson, active=EXAMPLE)
        if isinstance(setup.data, Dataset):
            table = setup.data.table
            same = next((each for each in self.datasets if each.table is table), None)
            project = project.with_dataset(same or replace(setup.data, id=new_token()))
        else:
            examples = {name: each for name, each in self.examples.items() if name != setup.lesson}
            project = replace(project, examples=examples | ({setup.lesson: setup.data} if setup.data else {}))
        cleared = project.without_settings().without_settings(*SHARED_PARAMETERS)
        return cleared.with_settings(setup.chosen)
