"""How a theme reaches the widgets."""

from dataclasses import replace

from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from workbench.theme import LIGHT, Theme

_current = LIGHT


def current_theme() -> Theme:
    return _current


def icon(name: str, colour: str | None = None) -> QIcon:
    import qtawesome

    return qtawesome.icon(f"mdi6.{name}", color=colour or _current.ink, color_disabled=_current.faint)


def tint(theme: Theme, colour: str, share: float) -> str:
    """The paper with a share of a colour mixed in."""
    paper, paint = (bytes.fromhex(QColor(each).name()[1:]) for each in (theme.paper, colour))
    return "#" + bytes(round(a + (b - a) * share) for a, b in zip(paper, paint, strict=True)).hex()


def scale_theme(scale: float) -> None:
    global _current
    _current = replace(_current, scale=scale)


def apply_theme(theme: Theme) -> None:
    global _current
    _current = theme
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    application.setStyle("Fusion")
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.window), QColor(theme.window))
    colours = {
        theme.paper: (role.Base, role.Button, role.ToolTipBase),
        theme.ink: (role.WindowText, role.Text, role.ButtonText, role.ToolTipText, role.HighlightedText),
        theme.muted: (role.PlaceholderText,),
        theme.accent: (role.Link, role.Accent),
        tint(theme, theme.accent, 0.22): (role.Highlight,),
        tint(theme, theme.muted, 0.06): (role.AlternateBase,),
    }
    for colour, roles in colours.items():
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(tint(theme, theme.muted, 0.6)))
    application.setPalette(palette)


def style_sheet(theme: Theme) -> str:
    wash, edge = tint(theme, theme.accent, 0.12), tint(theme, theme.muted, 0.4)
    return f"""
QMainWindow::separator {{ background: {theme.faint}; width: 1px; height: 1px; margin: 1px; }}
QTreeView, QTableView, QListView, QTextBrowser, QScrollArea {{ border: none; }}
QTreeView::item {{ padding: 2px 0; }}
QHeaderView::section {{ background: {theme.window}; border: none; padding: 2px 6px;
    border-right: 1px solid {theme.faint}; border-bottom: 1px solid {theme.faint}; }}
QLineEdit {{ border: 1px solid {edge}; border-radius: 4px; padding: 2px 4px; background: {theme.paper}; }}
QLineEdit:focus {{ border-color: {theme.accent}; }}
QLineEdit[wrong="true"] {{ border-color: {theme.bad}; }}
QToolButton {{ border: 1px solid transparent; border-radius: 4px; padding: 2px; }}
QToolButton:hover, QToolButton:checked {{ background: {wash}; }}
QToolButton:focus {{ border-color: {theme.accent}; }}
QToolButton::menu-indicator {{ image: none; }}
QToolButton[look="chip"] {{ padding: 2px 7px; border-radius: 9px; color: {theme.muted}; }}
QToolButton[look="chip"]:checked {{ color: {theme.accent}; }}
QCheckBox::indicator:unchecked, QListView::indicator:unchecked {{ width: 12px; height: 12px;
    border: 1px solid {theme.muted}; border-radius: 2px; background: {theme.paper}; }}
QSlider {{ min-height: 16px; }}
QSlider::groove:horizontal {{ height: 4px; border-radius: 2px; background: {theme.faint}; }}
QSlider::sub-page:horizontal {{ border-radius: 2px; background: {theme.accent}; }}
QSlider::handle:horizontal {{ width: 10px; margin: -5px 0; border-radius: 7px;
    background: {theme.paper}; border: 2px solid {theme.accent}; }}
QSlider::handle:horizontal:focus, QSlider::handle:horizontal:hover {{ background: {theme.accent}; }}
QTabBar::tab {{ padding: 4px 12px; border: none; color: {theme.muted};
    border-bottom: 2px solid transparent; }}
QTabBar::tab:selected {{ color: {theme.accent}; border-bottom-color: {theme.accent}; }}
QScrollBar {{ background: transparent; }}
QScrollBar:vertical {{ width: 10px; }}
QScrollBar:horizontal {{ height: 10px; }}
QScrollBar::handle {{ background: {edge}; border-radius: 3px; margin: 2px;
    min-height: 24px; min-width: 24px; }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: transparent; }}
QMenu {{ background: {theme.paper}; border: 1px solid {edge}; padding: 3px; }}
QMenu::item {{ padding: 3px 16px 3px 8px; }}
QMenu::item:selected {{ background: {tint(theme, theme.accent, 0.22)}; }}
QMenu::item:disabled {{ color: {tint(theme, theme.muted, 0.6)}; }}
QStatusBar::item {{ border: none; }}
QLabel[look="muted"] {{ color: {theme.muted}; }}
QLabel[look="strong"], QLabel[look="heading"] {{ font-weight: 600; }}
QDialog[look="popup"] {{ background: {theme.window}; border: 1px solid {theme.muted}; }}
QFrame[look="paper"] {{ background: {theme.paper}; }}
QFrame[look="warning"] {{ background: {tint(theme, theme.warning, 0.14)}; }}
QFrame[look="error"] {{ background: {tint(theme, theme.bad, 0.16)}; }}
QLabel[look="badge"] {{ color: {theme.accent}; background: {wash}; border-radius: 4px; padding: 2px 8px; }}
QLabel[look="error"] {{ color: {theme.bad}; background: transparent; }}
QFrame[look="note"] {{ background: {wash}; }}
"""


def presenting_style_sheet(theme: Theme, screen_height: int) -> str:
    """Laid over the stage's usual one. Type grows with the screen, as that of the plots does."""
    size = round(11.5 * theme.scale * min(max(screen_height / 720, 0.9), 1.4))
    return f"""
* {{ font-size: {size}px; }}
QLabel[look="heading"] {{ font-size: {round(1.2 * size)}px; color: {theme.accent}; }}
QSlider {{ min-height: 26px; }}
QSlider::groove:horizontal {{ height: 6px; border-radius: 3px; }}
QSlider::handle:horizontal {{ width: 18px; margin: -8px 0; border-radius: 11px; }}
"""
