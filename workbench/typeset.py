"""Notes and formulas as HTML and SVG. It runs in a worker, so there is no Qt in here."""

import html
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from xml.etree import ElementTree

import resources
from engine.text import translate
from engine.views import Worked

Embed = Callable[[str, bool], str]  # LaTeX, and whether it is inside a sentence -> HTML

AXIS_HEIGHT = 0.26  # of the fraction bar above the baseline, in ems
TOKENS = re.compile(r"\\[a-zA-Z]+|\\.|.", re.DOTALL)
SIGNED = re.compile(r"((?:[=<>,(\[]|\\approx|\\times)\s*)(-[\d.]+)")  # else spaced as a subtraction
OPENERS, CLOSERS = ("{", r"\left", r"\begin"), ("}", r"\right", r"\end")
# Where a long formula may break, the best places first.
BREAKS = (
    {r"\quad", r"\qquad", r"\Rightarrow"},
    {"=", r"\approx", r"\le", r"\ge", r"\leq", r"\geq", "<", ">", r"\propto"},
    {"+", "-", r"\times", r"\cdot", r"\pm", r"\;", r"\ "},
)


@dataclass(frozen=True)
class Formula:
    """An SVG whose middle is the height of the fraction bar, so that `vertical-align: middle` seats it."""

    svg: str
    width: float
    height: float


@dataclass
class Page:
    """HTML, and the formulas that its images name."""

    html: str = ""
    formulas: dict[str, Formula] = field(default_factory=dict)


@lru_cache(maxsize=1000)
def formula(latex: str, colour: str, size: float, inline: bool = False) -> Formula:
    import ziamath

    ziamath.config.svg2 = False  # Qt draws no <symbol>
    svg = ziamath.Latex(SIGNED.sub(r"\1{\2}", latex), size=size, color=colour, inline=inline).svgxml()
    left, top, width, height = map(float, svg.attrib["viewBox"].split())
    axis = -AXIS_HEIGHT * size
    half = max(axis - top, top + height - axis)
    svg.attrib.update(viewBox=f"{left} {axis - half} {width} {2 * half}", height=str(2 * half))
    return Formula(ElementTree.tostring(svg, encoding="unicode"), width, 2 * half)


def _cut(latex: str, before: set[str]) -> list[str]:
    parts, depth = [""], 0
    for token in TOKENS.findall(latex):
        if depth == 0 and token in before and parts[-1].strip() and parts[-1].rstrip()[-1] not in "^_(=":
            parts.append("")
        depth += (token in OPENERS) - (token in CLOSERS)
        parts[-1] += token
    return parts


def lines_of(latex: str, fits: Callable[[str], bool], level: int = 0) -> Iterator[str]:
    """A formula in pieces that fit, as far as it has places to break."""
    if level == len(BREAKS) or fits(latex):
        yield latex
        return
    for part in _cut(latex, BREAKS[level]):
        yield from lines_of(re.sub(r"^\\q?quad\b", r"\\;", part), fits, level + 1)


def notes_html(lesson: str, language: str, embed: Embed) -> str:
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    markdown = MarkdownIt("commonmark", {"html": False}).enable("table").use(dollarmath_plugin)
    markdown.add_render_rule("math_inline", lambda _self, tokens, at, *_rest: embed(tokens[at].content, True))
    markdown.add_render_rule(
        "math_block",
        lambda _self, tokens, at, *_rest: f'<p class="formula">{embed(tokens[at].content, False)}</p>',
    )
    return markdown.render((resources.ROOT / "notes" / language / f"{lesson}.md").read_text(encoding="utf-8"))


def working_html(working: Sequence[Worked], language: str, embed: Embed) -> str:
    return "".join(
        f'<p class="caption">{html.escape(translate(each.caption, language))}</p>'
        + "".join(
            f'<p class="formula">{embed(latex, False)}</p>' for latex in (each.formula, each.numbers) if latex
        )
        for each in working
    )


def page(content: str | Sequence[Worked], language: str, colour: str, size: float, width: int) -> Page:
    """A lesson's notes, or worked formulas, for a column `width` pixels wide."""
    result = Page()

    def embed(latex: str, inline: bool) -> str:
        images = []
        for piece in lines_of(latex.strip(), lambda part: formula(part, colour, size, inline).width <= width):
            drawn = formula(piece, colour, size, inline)
            name, shrink = f"formula{hash(drawn)}", min(width / max(drawn.width, 1), 1.0)
            result.formulas[name] = shown = Formula(drawn.svg, drawn.width * shrink, drawn.height * shrink)
            images.append(
                f'<img src="{name}" width="{round(shown.width)}" height="{round(shown.height)}" '
                f'alt="{html.escape(piece)}" style="vertical-align: middle">'
            )
        return " ".join(images)

    if isinstance(content, str):
        result.html = notes_html(content, language, embed)
    else:
        result.html = working_html(content, language, embed)
    return result
