"""Parameters as a form needs them: plain data, with every question about the table answered."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from engine.data.table import Table
from engine.errors import InputError
from engine.runtime.lesson import Function, wiring
from engine.runtime.parameters import Choice, Choices, Kind, Nested, Number, Parameter, declared
from engine.runtime.result import plain

Ask = Callable[[Function], Any]


@dataclass(frozen=True)
class Field:
    path: str  # "k", or "learner.k" inside another
    kind: Kind  # with fixed options and slider ends, and no functions
    value: Any
    default: Any
    optional: bool = False
    automatic: Any = None  # the value in effect while `value` is None
    titles: Mapping[str, str] = field(default_factory=dict)  # for Nested: what can be chosen
    inner: Sequence[Sequence["Field"]] = ()  # for Nested: each chosen item's own fields

    @property
    def name(self) -> str:
        return self.path.rpartition(".")[2]

    @property
    def can_sweep(self) -> bool:
        if isinstance(self.kind, Choice):
            return (
                not isinstance(self.kind, Choices)
                and not callable(self.kind.options)
                and len(self.kind.options) > 1
            )
        return isinstance(self.kind, Number) and self.kind.high > self.kind.low

    def flattened(self) -> list["Field"]:
        return [self, *(each for item in self.inner for child in item for each in child.flattened())]


def fields_of(
    parameters: Mapping[str, Parameter],
    values: Mapping[str, Any],
    table: Table | None = None,
    ask: Ask | None = None,
    prefix: str = "",
) -> list[Field]:
    """The parameters that apply. Without `ask`, nothing is computed and those answers stay open."""

    def applies(when: Function | None) -> bool:
        given = {"table": table, **values}
        return when is None or bool(when(*(given[name] for name in wiring(when).inputs)))

    def answer(question: Function | None) -> Any:
        try:
            return ask(question) if ask and question else None
        except InputError:
            return None

    def resolved(parameter: Parameter) -> Field:
        kind, value = replace(parameter.kind, when=None, matters=None, auto=None), values[parameter.name]
        automatic = plain(answer(parameter.kind.auto)) if value is None else None
        path, default = prefix + parameter.name, parameter.clean(parameter.default)
        result = Field(path, kind, value, default, parameter.optional, automatic)
        if isinstance(kind, Number):
            least, most = kind.bounds
            low, high = (
                min(max(float(end), least), most) for end in answer(kind.span) or (kind.low, kind.high)
            )
            kind = replace(
                kind, low=low, high=high, minimum=least, maximum=most, span=None, log=kind.log and low > 0
            )
        elif isinstance(kind, Choice) and callable(kind.options):
            options = answer(kind.options) or ()
            kind = replace(
                kind, options=dict(options) if isinstance(options, Mapping) else {n: n for n in options}
            )
        elif isinstance(kind, Nested):
            items = (
                {f"{path}.{i}.": item for i, item in enumerate(value)} if kind.many else {f"{path}.": value}
            )
            inner = [
                fields_of(declared(kind.class_of(item["id"])), item, table, None, start)
                for start, item in items.items()
                if item is not None
            ]
            return replace(result, kind=replace(kind, classes=None), titles=kind.titles, inner=inner)
        return replace(result, kind=kind)

    return [
        resolved(parameter)
        for parameter in parameters.values()
        if applies(parameter.kind.when) and answer(parameter.kind.matters) is not False
    ]
