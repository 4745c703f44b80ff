"""What presentation mode puts above and below the plots."""

from collections.abc import Collection, Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from engine.runtime.fields import Field
from engine.runtime.parameters import Nested, Number, Numbers
from engine.runtime.syllabus import TITLES
from engine.text import _
from workbench.language import tr
from workbench.panels.databar import IN_DATA_BAR
from workbench.widgets import icon_button, label, row
from workbench.workspace import Workspace

MOST_PLOTS = 3
MOST_CONTROLS = 4
ICON_SIZE = 22


def controls_that_matter(fields: Sequence[Field], main: Sequence[str], staged: Collection[str]) -> list[str]:
    """The lesson's first parameter, then its main sliders and what the scene sets, then the rest."""
    kinds = {
        each.name: each.kind
        for each in fields
        if each.name not in (*IN_DATA_BAR, "source") and not isinstance(each.kind, Numbers | Nested)
    }
    usual = [name for name, kind in kinds.items() if not kind.advanced]
    chief = [name for name in usual if name in main] or usual
    sliders = [name for name in chief if isinstance(kinds[name], Number) or name in staged]
    ranked = dict.fromkeys([*chief[:1], *sliders, *(name for name in usual if name in staged), *chief])
    return list(ranked)[:MOST_CONTROLS]


class TitleBar(QWidget):
    leave_wanted = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace, scenes = workspace, workspace.scenes
        self.heading, self.counter = label(look="heading", wrap=True), label(look="muted")
        back = icon_button("chevron-left", _("Previous scene"), partial(scenes.step, -1), ICON_SIZE)
        on = icon_button("chevron-right", _("Next scene"), partial(scenes.step, 1), ICON_SIZE)
        self.tools_button = icon_button(
            "tune-variant", _("Show the data bar and plot switches"), size=ICON_SIZE
        )
        self.tools_button.setCheckable(True)
        leave = icon_button("close", _("Leave presentation mode"), self.leave_wanted.emit, ICON_SIZE)
        layout = row(self.heading, back, self.counter, on, self.tools_button, leave)
        layout.setContentsMargins(12, 6, 8, 0)
        layout.setStretch(0, 1)
        self.setLayout(layout)

    def refresh(self) -> None:
        scenes, live = self.workspace.scenes, self.workspace.live
        self.counter.setText("" if scenes.place is None else f"{scenes.place + 1}/{len(scenes.items)}")
        if live.document.in_gesture:
            return  # a shorter heading would move the plot under the mouse
        heading: str = TITLES[live.document.project.lesson]
        if scenes.current:
            heading = scenes.current.caption
        elif live.preset:
            heading = _("{title} — {claim}", title=live.preset.title, claim=live.preset.claim)
        self.heading.setText(tr(heading))
