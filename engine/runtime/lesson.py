"""The lesson contract: a short chain of pure functions, and a record that names their parts.

A function's positional arguments name stages, or one of the four inputs: `table`, `step`, `viewport`
and `selection`. Its keyword-only arguments are parameters.
"""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cache, cached_property
from typing import Annotated, Any, TypeAlias, TypeVar, get_args

from engine.data.sources import Source
from engine.runtime.parameters import Parameter, declared
from engine.runtime.syllabus import TITLES, lecture_of

T = TypeVar("T")
Function: TypeAlias = Callable[..., Any]

# An argument typed Lazy[X] gets a function: the stage it names runs only if that is called.
Lazy: TypeAlias = Annotated[Callable[[], T], "lazy"]


@dataclass(frozen=True)
class Wiring:
    """What a function asks for."""

    inputs: tuple[str, ...]
    lazy: frozenset[str]
    parameters: tuple[str, ...]
    keyed_by_value: bool  # it returns a plain number or word, so later stages are cached on that


@cache
def wiring(function: Function) -> Wiring:
    signature = inspect.signature(function)
    arguments = signature.parameters.values()
    return Wiring(
        inputs=tuple(each.name for each in arguments if each.kind is not each.KEYWORD_ONLY),
        lazy=frozenset(each.name for each in arguments if "lazy" in get_args(each.annotation)),
        parameters=tuple(each.name for each in arguments if each.kind is each.KEYWORD_ONLY),
        keyed_by_value=signature.return_annotation in (int, float, str, bool),
    )


@dataclass(frozen=True)
class Preset:
    """A "Try this": settings, on the lesson's example or on other data, and what to notice."""

    id: str
    title: str
    claim: str
    settings: Mapping[str, Any] = field(default_factory=dict)
    data: Source | None = None
    plots: tuple[str, ...] | None = None  # the titles of those that show it, the main one first


@dataclass(frozen=True, eq=False)
class Lesson:
    id: str
    _: KW_ONLY
    stages: Sequence[Function | tuple[str, Function]]  # a pair renames it; a later name replaces an earlier
    plots: Mapping[str, Function]  # short title: -> Plot | None. The first is the main plot.
    facts: Sequence[Function]  # -> list[Fact], cheapest first. `run` computes the first at once.
    working: Function  # -> list[Worked]
    sheets: Mapping[str, Function] = field(default_factory=dict)  # title: -> Sheet | None
    rows: Function | None = None  # -> list[Column], each as long as the table
    timeline: Function | None = None  # -> Timeline | None
    predictor: Function | None = None  # -> a function from another Table to list[Column]
    example: Source | None = None
    example_settings: Mapping[str, Any] = field(default_factory=dict)
    defaults: Mapping[str, Any] = field(default_factory=dict)  # where they differ from a shared stage's
    matters: Mapping[str, Function] = field(default_factory=dict)  # the same for a kind's `matters`
    presets: Sequence[Preset] = ()
    main: Sequence[str] = ()  # the few parameters that matter: first in the form, and shown when presenting
    plots_shown: int = 3  # at first; the user can switch the others on

    @property
    def title(self) -> str:
        return TITLES[self.id]

    @property
    def lecture(self) -> str:
        return lecture_of(self.id).title

    @cached_property
    def stage_named(self) -> dict[str, Function]:
        return dict(each if isinstance(each, tuple) else (each.__name__, each) for each in self.stages)

    def functions(self) -> Iterator[Function]:
        yield from (*self.stage_named.values(), *self.plots.values(), *self.facts, *self.sheets.values())
        yield from filter(None, (self.working, self.rows, self.timeline, self.predictor))

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        """Each parameter by name, the main ones first. The first declaration of a name counts."""
        found: dict[str, Parameter] = {}
        for function in self.functions():
            for name, parameter in declared(function).items():
                kind = replace(parameter.kind, matters=self.matters.get(name, parameter.kind.matters))
                default = self.defaults.get(name, parameter.default)
                found.setdefault(name, replace(parameter, kind=kind, default=default))
        return {name: found[name] for name in (*self.main, *found)}

    @cached_property
    def takes_data(self) -> bool:
        return any("table" in wiring(function).inputs for function in self.functions())

    def base_settings(self, source: Source | None) -> Mapping[str, Any]:
        """The settings that come with the example; other data starts from the plain defaults."""
        on_example = source is None or (self.example is not None and source.name == self.example.name)
        return self.example_settings if on_example else {}
