"""The kinds of parameter. One declaration gives the form, the validation and the command-line option.

A declaration may hold small functions, whose argument names say what they are given: `when` takes
parameters (or `table`); `matters`, `span`, `auto` and a computed `options` take stages. Values are JSON.
"""

import inspect
import json
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cache
from typing import Annotated, Any, get_args, get_origin

import numpy as np

from engine.errors import InputError
from engine.text import _, listing


@dataclass(frozen=True)
class Kind:
    label: str
    help: str = ""
    _: KW_ONLY
    when: Callable[..., bool] | None = None  # the form hides it otherwise
    matters: Callable[..., bool] | None = None  # the same, where only a stage can tell
    auto: Callable[..., Any] | None = None  # the value in effect while it is None
    advanced: bool = False  # folded away under "More"

    def clean(self, value: Any) -> Any:
        """The JSON value for what was given or typed. Raises InputError."""
        raise NotImplementedError

    def build(self, value: Any) -> Any:
        """What a stage receives for a clean value."""
        return value

    def refuse(self, value: Any, wanted: str) -> InputError:
        return InputError(
            _("{label} must be {wanted}, not “{value}”.", label=self.label, wanted=wanted, value=value)
        )


@dataclass(frozen=True, kw_only=True)
class Number(Kind):
    """`low` and `high` are the slider's ends. Typed values may go on to `minimum` and `maximum`."""

    low: float
    high: float
    minimum: float | None = None  # default: low
    maximum: float | None = None  # default: high
    log: bool = False
    span: Callable[..., tuple[float, float]] | None = None  # slider ends that depend on the data

    @property
    def bounds(self) -> tuple[float, float]:
        return (
            self.low if self.minimum is None else self.minimum,
            self.high if self.maximum is None else self.maximum,
        )

    def clean(self, value: Any) -> Any:
        try:
            number = float(value)
        except (TypeError, ValueError, OverflowError):
            number = math.nan
        if not math.isfinite(number):
            raise self.refuse(value, _("a number"))
        least, most = self.bounds
        if number < least:
            raise self.refuse(value, _("at least {bound:.12g}", bound=least))
        if number > most:
            raise self.refuse(value, _("at most {bound:.12g}", bound=most))
        return number

    def at(self, share: float) -> Any:
        """The value at a share of the slider's length, rounded as a person would."""
        if self.log:
            value = float(f"{self.low * (self.high / self.low) ** share:.3g}")
        else:
            digits = 2 - math.floor(math.log10((self.high - self.low) or 1.0))
            value = round(self.low + (self.high - self.low) * share, digits)
        return min(max(value, self.low), self.high)

    def share(self, value: float) -> float:
        """Where on the slider a value lies, from 0 to 1."""
        if self.high <= self.low:
            return 0.0
        value = min(max(value, self.low), self.high)
        if self.log:
            return math.log(value / self.low) / math.log(self.high / self.low)
        return (value - self.low) / (self.high - self.low)


@dataclass(frozen=True, kw_only=True)
class Integer(Number):
    def clean(self, value: Any) -> int:
        number = super().clean(value)
        if not number.is_integer():
            raise self.refuse(value, _("a whole number"))
        return int(number)

    def at(self, share: float) -> int:
        return round(super().at(share))


@dataclass(frozen=True, kw_only=True)
class RandomSeed(Integer):
    """Shown with a re-roll button."""

    low: float = 0
    high: float = 19
    maximum: float | None = 2**32 - 1


@dataclass(frozen=True)
class Flag(Kind):
    def clean(self, value: Any) -> bool:
        word = str(value).lower()
        if word not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
            raise self.refuse(value, _("true or false"))
        return word in ("true", "yes", "on", "1")


@dataclass(frozen=True, kw_only=True)
class Choice(Kind):
    """Stable ids with their labels; or a function of stages that lists names (columns, classes).

    The stage that takes a computed choice checks it, since only that stage can say what is wrong.
    """

    options: Mapping[str, str] | Callable[..., Sequence[str] | Mapping[str, str]]

    def clean(self, value: Any) -> Any:
        if callable(self.options):
            return f"{value:.15g}" if isinstance(value, float) else str(value)
        for option in self.options:
            if option.lower() == str(value).lower():
                return option
        raise self.refuse(value, _("one of {names}", names=listing(self.options, most=12)))


@dataclass(frozen=True, kw_only=True)
class Choices(Choice):
    """Any number of the options, in the order given."""

    def clean(self, value: Any) -> list[str]:
        items = (
            [item.strip() for item in value.split(",") if item.strip()] if isinstance(value, str) else value
        )
        if not isinstance(items, Sequence | np.ndarray) and not hasattr(items, "tolist"):
            raise self.refuse(value, _("a list of names"))
        return list(dict.fromkeys(Choice.clean(self, item) for item in items))


@dataclass(frozen=True, kw_only=True)
class Words(Kind):
    """Free text, applied as it is typed."""

    def clean(self, value: Any) -> str:
        return str(value)


@dataclass(frozen=True, kw_only=True)
class Numbers(Kind):
    """A list of numbers typed as "1, 2, 3"; with `grid`, rows of them typed as "1, 2; 3, 4"."""

    grid: bool = False

    def clean(self, value: Any) -> list[Any]:
        rows = value
        if isinstance(value, str):
            spaced = value.replace("]", ";").translate(str.maketrans("[,，、；\n", "    ;;"))
            rows = [line.split() for line in spaced.split(";") if line.strip()]
            rows = rows if self.grid else [item for row in rows for item in row]
        try:
            array = np.array(rows, float, ndmin=1 + self.grid)
        except (TypeError, ValueError):
            array = np.array(math.nan)
        if array.ndim != 1 + self.grid or not np.isfinite(array).all():
            wanted = (
                _("equal rows of numbers, as in 1, 2; 3, 4") if self.grid else _("numbers, as in 1, 2, 3")
            )
            raise self.refuse(value, wanted)
        return array.tolist() if array.size else []


@dataclass(frozen=True, kw_only=True)
class Nested(Kind):
    """One of several dataclasses with parameters of their own, such as a learner; with `many`, a list.

    The value is {"id": "knn", "k": 5}, or just the id. Each class has a `title`; stages get instances.
    """

    classes: Callable[[], Mapping[str, Any]] | None
    many: bool = False

    def clean(self, value: Any) -> Any:
        if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
            try:
                value = json.loads(value)
            except ValueError:
                raise self.refuse(value, _("valid JSON")) from None
        if not self.many:
            return self._clean_one(value)
        items = value.split(",") if isinstance(value, str) else value
        items = items.tolist() if isinstance(items, np.ndarray) else items
        if not isinstance(items, Sequence) or not items:
            raise self.refuse(value, _("a list of at least one"))
        return [self._clean_one(item) for item in items]

    def _clean_one(self, value: Any) -> dict[str, Any]:
        given = dict(value) if isinstance(value, Mapping) else {"id": str(value).strip()}
        chosen = Choice(self.label, options=self.titles).clean(given.pop("id", None))
        return {"id": chosen, **resolve(declared(self.class_of(chosen)), given)}

    @property
    def titles(self) -> dict[str, str]:
        return {name: cls.title for name, cls in (self.classes() if self.classes else {}).items()}

    def class_of(self, name: str) -> Any:
        assert self.classes
        return self.classes()[name]

    def build(self, value: Any) -> Any:
        if isinstance(value, list):
            return tuple(self.build(item) for item in value)
        return self.class_of(value["id"])(**{name: item for name, item in value.items() if name != "id"})


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: Kind
    default: Any
    optional: bool = False  # None is allowed, and means "automatic" or "off"

    def clean(self, value: Any) -> Any:
        if value is None or (self.optional and isinstance(value, str) and value == "auto"):
            if not self.optional:
                raise InputError(_("{label} needs a value.", label=self.kind.label))
            return None
        return self.kind.clean(value)


@cache
def declared(function: Callable[..., Any]) -> dict[str, Parameter]:
    """The parameters of a function or dataclass: its keyword-only arguments annotated with a Kind."""
    found = {}
    for name, argument in inspect.signature(function).parameters.items():
        if argument.kind is argument.KEYWORD_ONLY and get_origin(argument.annotation) is Annotated:
            base, *notes = get_args(argument.annotation)
            kinds = [note for note in notes if isinstance(note, Kind)]
            if kinds and argument.default is not argument.empty:
                found[name] = Parameter(name, kinds[-1], argument.default, type(None) in get_args(base))
    return found


def resolve(parameters: Mapping[str, Parameter], settings: Mapping[str, Any]) -> dict[str, Any]:
    """A clean value for every parameter. A name like "learner.k" or "learners.0.k" reaches inside one."""
    for name in settings:
        if str(name).partition(".")[0] not in parameters:
            names = listing(parameters, most=40)
            raise InputError(
                _("There is no parameter “{name}”. The parameters are {names}.", name=name, names=names)
            )
    values = {name: each.clean(settings.get(name, each.default)) for name, each in parameters.items()}
    for path, value in settings.items():
        if "." in path:
            name, *inner = path.split(".")
            try:
                values[name] = parameters[name].clean(with_value(values[name], inner, value))
            except (LookupError, TypeError):
                raise InputError(_("There is no parameter “{name}”.", name=path)) from None
    return values


def with_value(container: Any, path: Sequence[str], value: Any) -> Any:
    """A copy of nested JSON with the item at `path` replaced."""
    if not path:
        return value
    step, *rest = path
    if isinstance(container, list) and step.isdigit():
        items = list(container)
        items[int(step)] = with_value(items[int(step)], rest, value)
        return items
    return {**container, step: with_value(container[step] if rest else None, rest, value)}


Seed = Annotated[int, RandomSeed(_("Seed"), _("The same seed gives the same random draws."))]
