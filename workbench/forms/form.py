"""A form made from fields, and the editor for a parameter that holds forms of its own."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QToolButton, QWidget

from engine.errors import InputError
from engine.runtime import parameters as kinds
from engine.runtime.fields import Field
from engine.text import _
from workbench.forms.editor import Editor
from workbench.forms.numbers import NumberEditor, SeedEditor
from workbench.forms.several import ChoicesEditor
from workbench.forms.simple import ChoiceEditor, FlagEditor, NumbersEditor, WordsEditor
from workbench.widgets import Combo, column, discard, icon_button, row


class Form(QWidget):
    edited = Signal(str, object, bool)  # name, value, and whether a gesture goes on
    finished = Signal()
    reset = Signal(str)
    sweep_wanted = Signal(str)

    def __init__(self, with_tools: bool = True, across: bool = False, stacked: bool = False) -> None:
        super().__init__()
        self.editors: dict[str, Editor] = {}
        self._spare: dict[tuple[Any, ...], Editor] = {}
        self._with_tools, self._across, self._stacked = with_tools, across, stacked
        self._box = row(spacing=32 if stacked else 14) if across else column(spacing=5)
        self.setLayout(self._box)

    def show_fields(self, fields: Sequence[Field], settings: Mapping[str, Any] | None = None) -> None:
        """Editors stay in place, so a drag goes on. `settings` are newer than the fields' own values."""
        wanted = {field.name: field for field in fields}
        for name, editor in list(self.editors.items()):
            if name not in wanted or _look(wanted[name]) != _look(editor.field):
                self._retire(self.editors.pop(name))
        for place, field in enumerate(fields):
            is_new = field.name not in self.editors
            if is_new:
                look = _look(field)
                self.editors[field.name] = self._spare.pop(look) if look in self._spare else self._make(field)
            editor = self.editors[field.name]
            if self._box.indexOf(editor) != place:
                self._box.insertWidget(place, editor, int(self._across))
            newest = _with_setting(field, settings)
            if is_new or newest != editor.field:
                editor.show_field(newest)
            if is_new and editor.is_reused:
                editor.show()

    def walk(self) -> Iterator[Editor]:
        """Every editor, those of nested forms too."""
        for editor in self.editors.values():
            yield editor
            for part in editor.parts if isinstance(editor, NestedEditor) else ():
                yield from part.form.walk()

    def _retire(self, editor: Editor) -> None:
        self._box.removeWidget(editor)
        if editor.is_reused:
            editor.set_aside()
            self._spare[_look(editor.field)] = editor
        else:
            discard(editor)

    def _make(self, field: Field) -> Editor:
        maker = next(EDITORS[cls] for cls in type(field.kind).__mro__ if cls in EDITORS)
        editor = maker(field, self._with_tools)
        if self._stacked:
            editor.stack_title()
        elif self._across:
            editor.hug_title()
        editor.edited.connect(partial(self.edited.emit, field.name))
        editor.reset.connect(partial(self.reset.emit, field.name))
        editor.finished.connect(self.finished)
        editor.sweep_wanted.connect(self.sweep_wanted)
        return editor


def _look(field: Field) -> tuple[Any, ...]:
    return field.name, type(field.kind), field.kind.label, field.kind.help, field.can_sweep


def _with_setting(field: Field, settings: Mapping[str, Any] | None) -> Field:
    if settings is None or field.name not in settings:
        return field
    value = settings[field.name]
    if isinstance(field.kind, kinds.Nested):
        same_choices = [isinstance(item, dict) and item["id"] for item in _items(value)]
        return (
            replace(field, value=value)
            if same_choices == [item["id"] for item in _items(field.value)]
            else field
        )
    with contextlib.suppress(InputError):
        return replace(field, value=None if value is None else field.kind.clean(value))
    return field


def _items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


class NestedEditor(Editor):
    """A learner, or a list of learners, each with its parameters editable in place."""

    is_reused = True

    def __init__(self, field: Field, with_tools: bool) -> None:
        super().__init__(field, with_tools)
        assert isinstance(field.kind, kinds.Nested)
        self.many = field.kind.many
        self.parts: list[_Part] = []
        self.adder = icon_button("plus", _("Add another"), self._add, 14)
        self._box = column(row(self.title, self.reset_button, self.adder), spacing=2)
        if not self.many:
            self.adder.hide()
        self.setLayout(self._box)

    def show_value(self, value: Any) -> None:
        items = _items(value)
        while len(self.parts) > len(items):
            discard(self.parts.pop())
        while len(self.parts) < len(items):
            self.parts.append(_Part(self, len(self.parts)))
            self._box.addWidget(self.parts[-1])
        for part, item, fields in zip(self.parts, items, self.field.inner, strict=True):
            part.combo.offer(dict(self.field.titles), item["id"])
            part.remover.setEnabled(len(items) > 1)
            part.form.show_fields(fields, item)

    def set_aside(self) -> None:
        super().set_aside()
        for part in self.parts:
            part.start_afresh()

    def put(self, index: int, item: dict[str, Any] | None, ongoing: bool = False) -> None:
        items = list(_items(self.field.value))
        items[index : index + 1] = [item] if item else []
        self.edited.emit(items if self.many else items[0], ongoing)

    def _add(self) -> None:
        used = [item["id"] for item in self.field.value]
        self.put(len(used), {"id": min(reversed(list(self.field.titles)), key=used.count)})


class _Part(QWidget):
    def __init__(self, owner: NestedEditor, index: int) -> None:
        super().__init__()
        self.owner, self.index = owner, index
        self.combo = Combo(owner.field.kind.label)
        self.combo.activated.connect(lambda: owner.put(index, {"id": self.combo.chosen}))
        self.form = Form(owner.with_tools)
        self.form.setContentsMargins(14, 0, 0, 4)
        self.form.edited.connect(self._edit)
        self.form.reset.connect(lambda name: self._edit(name, self.form.editors[name].field.default, False))
        self.form.finished.connect(owner.finished)
        self.form.sweep_wanted.connect(owner.sweep_wanted)
        self.opener: QToolButton = icon_button("tune-variant", _("Show its parameters"), size=14)
        self.opener.setCheckable(True)
        self.opener.toggled.connect(self.form.setVisible)
        self.remover = icon_button("close", _("Remove"), lambda: owner.put(index, None), 14)
        heading = row(self.combo, self.opener, self.remover, spacing=1)
        if not owner.many:
            self.remover.hide()  # but kept in the layout: a button with no parent would never be freed
        heading.setStretch(0, 1)
        self.setLayout(column(heading, self.form))
        self.form.hide()
        self.start_afresh()

    def start_afresh(self) -> None:
        self.form.show_fields([])
        self.opener.setChecked(not self.owner.many and self.owner.with_tools)

    def _edit(self, name: str, value: Any, ongoing: bool) -> None:
        self.owner.put(self.index, {**_items(self.owner.field.value)[self.index], name: value}, ongoing)


EDITORS: dict[type, type[Editor]] = {
    kinds.RandomSeed: SeedEditor,
    kinds.Number: NumberEditor,
    kinds.Flag: FlagEditor,
    kinds.Choices: ChoicesEditor,
    kinds.Choice: ChoiceEditor,
    kinds.Words: WordsEditor,
    kinds.Numbers: NumbersEditor,
    kinds.Nested: NestedEditor,
}
