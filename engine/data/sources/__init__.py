"""Bundled and generated tables. Each is a function under `@source`, in any module of this package."""

import importlib
import json
import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from typing import Any, Literal, TypeVar

from engine.data.table import Table
from engine.errors import InputError
from engine.runtime.parameters import Parameter, declared, resolve
from engine.text import _, listing

Maker = TypeVar("Maker", bound=Callable[..., Table])
Shelf = Literal["real", "text", "generated", "textbook"]


@dataclass(frozen=True)
class Entry:
    name: str
    title: str
    shelf: Shelf
    credit: str
    make: Callable[..., Table]

    @property
    def parameters(self) -> dict[str, Parameter]:
        return declared(self.make)


@dataclass(frozen=True)
class Source:
    """The name of a bundled or generated table, with the generator's settings."""

    name: str
    settings: Mapping[str, Any] = field(default_factory=dict)

    def table(self) -> Table:
        values = resolve(entry(self.name).parameters, self.settings)
        return _made(self.name, json.dumps(values))


_entries: dict[str, Entry] = {}


def source(title: str, shelf: Shelf = "generated", credit: str = "") -> Callable[[Maker], Maker]:
    """Register a function that makes a table. Its name is the function's, with hyphens."""

    def register(make: Maker) -> Maker:
        name = make.__name__.replace("_", "-")
        assert name not in _entries, f"two sources are called {name}"
        _entries[name] = Entry(name, title, shelf, credit, make)
        return make

    return register


@cache
def entries() -> dict[str, Entry]:
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
    return _entries


def entry(name: str) -> Entry:
    if name not in entries():
        names = listing(sorted(entries()), most=100)
        raise InputError(_("There is no sample “{name}”. The samples are {names}.", name=name, names=names))
    return entries()[name]


@lru_cache(maxsize=16)  # the same table, and so the same token, keeps its cached stages
def _made(name: str, values: str) -> Table:
    return replace(entry(name).make(**json.loads(values)), name=entry(name).title)
