"""The bar above the plots: which data, which target and features, and what the mouse does."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QMenu, QPushButton, QSizePolicy, QWidget

from engine.project.value import EXAMPLE
from engine.text import _
from workbench.forms.form import Form
from workbench.language import tr
from workbench.style import icon
from workbench.widgets import Combo, caption, row, text_box, tooltip
from workbench.workspace import Workspace

IN_DATA_BAR = ("target", "features")
TOOLS = {
    "select": ("cursor-default-outline", _("Select")),
    "pan": ("hand-back-right-outline", _("Pan")),
    "add": ("plus-circle-outline", _("Add points")),
    "spray": ("spray", _("Spray points")),
    "move": ("cursor-move", _("Move points")),
    "relabel": ("brush", _("Relabel points")),
    "erase": ("eraser", _("Erase points")),
}
TOOLS_WITH_CLASS = ("add", "spray", "relabel")
MOST_BRUSH_CLASSES = 30


class DataBar(QWidget):
    tool_changed = Signal(str, str)  # the tool, and the class that it paints
    menu_opened = Signal(QMenu)  # so that the window can add its commands for opening data

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace, self.document = workspace, workspace.document
        self.picker = QPushButton(icon("database-outline"), "")
        self.picker.setAccessibleName(tr(_("Data")))
        self.picker.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.picker.setMinimumWidth(120)
        self.menu = QMenu(self)
        self.menu.aboutToShow.connect(self._fill_menu)
        self.picker.setMenu(self.menu)
        self.form = Form(with_tools=False, across=True)
        workspace.bind(self.form)
        self.tool = Combo(_("Mouse tool"), 9)
        self.tool.offer({name: text for name, (_icon, text) in TOOLS.items()}, "select")
        for index, (name, _text) in enumerate(TOOLS.values()):
            self.tool.setItemIcon(index, icon(name))
        self.tool.setToolTip(
            tooltip(_("What the mouse does in a plot. Paint wherever the axes are two columns."))
        )
        self.brush = Combo(_("Class to paint"))
        self.brush.setLineEdit(text_box(_("Class to paint")))
        self.brush.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.brush.setToolTip(tooltip(_("The class to paint. Type a name for a new one.")))
        self.tool.currentIndexChanged.connect(self._change_tool)
        self.brush.currentTextChanged.connect(self._announce_tool)
        layout = row(self.picker, self.form, self.brush, self.tool, margin=4, spacing=8)
        layout.setStretch(0, 3)
        layout.setStretch(1, 6)
        layout.setAlignment(Qt.AlignmentFlag.AlignLeft)
        self.setLayout(layout)
        self.brush.hide()
        workspace.live.picture_changed.connect(self._refresh)
        self.document.changed.connect(self._refresh)
        self._refresh()

    @property
    def target(self) -> str | None:
        """The column that painting labels."""
        table, editor = self.document.table, self.form.editors.get("target")
        declared = table.with_role("target") if table is not None else []
        name = editor and (editor.field.automatic if editor.field.value is None else editor.field.value)
        return name or (declared[0].name if declared else None)

    def choose_tool(self, tool: str) -> None:
        self.tool.offer(self.tool.options, tool)

    def _refresh(self) -> None:
        self.workspace.fill(self.form, lambda field: field.name in IN_DATA_BAR)
        table, picture = self.document.table, self.workspace.live.picture
        if picture and not picture.outline.takes_data:
            text: str = _("This lesson needs no data")
        elif table is None:
            text = _("Choose data")
        else:
            text = table.name if self.document.project.dataset else _("Example: {name}", name=table.name)
        room = self.picker.width() - 50
        self.picker.setText(
            caption(self.fontMetrics().elidedText(tr(text), Qt.TextElideMode.ElideRight, room))
        )
        self.picker.setToolTip(tooltip(text))

    def _fill_menu(self) -> None:
        self.menu.clear()
        project = self.document.project
        choices = {
            EXAMPLE: _("Each lesson's own example"),
            **{each.id: each.table.name for each in project.datasets},
        }
        for id, name in choices.items():
            action = self.menu.addAction(caption(name), partial(self.document.use_dataset, id))
            action.setCheckable(True)
            action.setChecked(id == project.active)
        self.menu.addSeparator()
        self.menu_opened.emit(self.menu)

    def _change_tool(self) -> None:
        table, target = self.document.table, self.target
        column = table[target] if table is not None and target and target in table else None
        names: tuple[str, ...] = ()
        if column and column.has_at_most(MOST_BRUSH_CLASSES):
            names = tuple(column.levels) if column.is_coded else column.categories()[1]
            names = names or ("A", "B", "C")
        kept = self.brush.currentText()
        self.brush.offer({name: name for name in names}, kept if kept in names else next(iter(names), None))
        self.brush.setVisible(bool(names) and self.tool.chosen in TOOLS_WITH_CLASS)
        self._announce_tool()

    def _announce_tool(self) -> None:
        self.tool_changed.emit(self.tool.chosen, self.brush.currentText().strip())
