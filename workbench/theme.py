"""Colours and sizes that the window, the plots and the formulas share."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Theme:
    name: str
    paper: str  # behind plots and text
    window: str  # behind panels
    ink: str
    muted: str
    faint: str
    accent: str
    good: str
    bad: str
    warning: str
    scale: float = 1.0  # of text, lines and points; larger when presenting

    @property
    def is_dark(self) -> bool:
        return self.name == "dark"


LIGHT = Theme(
    "light", "#ffffff", "#f3f5f8", "#1c2430", "#667085", "#dde2ea", "#1f6fd0", "#12875f", "#cf3e2d", "#b26a00"
)
DARK = Theme(
    "dark", "#171b22", "#20252e", "#e6eaf0", "#9aa5b5", "#363e4b", "#5aa5f5", "#45c496", "#f2766a", "#f0b04a"
)
THEMES = {theme.name: theme for theme in (LIGHT, DARK)}
