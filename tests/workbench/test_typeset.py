import re

import pytest
from latex2mathml.converter import convert

import engine
from engine.runtime.syllabus import TITLES
from engine.text import LANGUAGES
from engine.views import Worked
from workbench.typeset import formula, lines_of, notes_html, page, working_html

TALLEST_EMS = 5


def formulas_of(lesson):
    found = set()

    def collect(latex, inline):
        found.add((latex.strip(), inline))
        return ""

    for language in LANGUAGES:
        text = re.sub(r"<code>.*?</code>", "", notes_html(lesson, language, collect))
        assert "$" not in text and "**" not in text, f"unparsed markup in the {language} notes"
    run = engine.run(lesson).run
    working_html(run.compute(run.lesson.working), "en", collect)
    return found


@pytest.mark.parametrize("lesson", TITLES)
def test_every_formula_is_typeset_soundly(lesson):
    for latex, inline in formulas_of(lesson):
        # An unknown command is drawn as it was typed, and the font has no Chinese.
        assert not re.search(r"\\[a-zA-Z]|[\u4e00-\u9fff]", convert(latex)), latex
        if not inline:
            assert formula(latex, "black", 10).height < 10 * TALLEST_EMS, latex


def test_long_formulas_break_only_outside_brackets():
    latex = r"a = \frac{b + c}{d} + \left( e + f \right) \approx 1"
    assert list(lines_of(latex, lambda part: False)) == [
        "a ",
        r"= \frac{b + c}{d} ",
        r"+ \left( e + f \right) ",
        r"\approx 1",
    ]
    assert list(lines_of(latex, lambda part: True)) == [latex]


def test_a_page_fits_its_column_and_keeps_captions_as_text():
    shown = page(
        [Worked("<b>x</b> & y", "x = " + " + ".join("a" * 40), r"\frac{" + "9" * 60 + "}{2}")],
        "en",
        "black",
        14,
        200,
    )
    assert "&lt;b&gt;x&lt;/b&gt; &amp; y" in shown.html
    assert max(each.width for each in shown.formulas.values()) <= 200.001
