"""Things the user can ask for, as records. Menus, shortcuts and Ctrl+K are all made from them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Command:
    id: str
    label: str
    run: Callable[[], object]
    shortcut: str = ""
    icon: str = ""
    enabled: Callable[[], bool] | None = None
    checked: Callable[[], bool] | None = None

    @property
    def is_enabled(self) -> bool:
        return self.enabled is None or self.enabled()

    @property
    def trigger(self) -> Callable[[], object]:
        """A function, since a signal holds a method weakly and many commands are made on the spot."""
        return lambda: self.is_enabled and self.run()


@dataclass(frozen=True)
class Menu:
    """None among the items is a separator. A function gives items that change, each time they are wanted."""

    title: str
    items: "Sequence[Command | Menu | None] | Callable[[], Sequence[Command | Menu | None]]"

    def current(self) -> "Sequence[Command | Menu | None]":
        return self.items() if callable(self.items) else self.items

    def with_shortcuts(self) -> Iterator[Command]:
        """Submenus that change have none, and are not made just to find that out."""
        for item in self.current():
            if isinstance(item, Menu) and not callable(item.items):
                yield from item.with_shortcuts()
            elif isinstance(item, Command) and item.shortcut:
                yield item

    def commands(self) -> Iterator[tuple["Menu", Command]]:
        """Every command, with the menu that holds it."""
        for item in self.current():
            if isinstance(item, Menu):
                yield from item.commands()
            elif item:
                yield self, item
