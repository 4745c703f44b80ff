"""Writes lessons.md from the catalogue."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import engine
from engine.learners import classifiers, regressors
from engine.runtime.parameters import Parameter, declared
from workbench.headless import allowed_values, default_text

PAGE = Path(__file__).with_name("lessons.md")
INTRODUCTION = """# Lessons

Written from the catalogue by `scripts/reference`. Defaults are those for your own table; a lesson's
example may start from others. `auto` means worked out from the data, or off. Facts are those of the example,
and some appear only with other settings.
"""


def _table(parameters: Mapping[str, Parameter]) -> Iterator[str]:
    yield "\n| Parameter | Default | Values | Meaning |\n|---|---|---|---|"
    for name, each in parameters.items():
        cells = f"`{name}`", default_text(each), allowed_values(each), f"{each.kind.label}. {each.kind.help}"
        yield "| " + " | ".join(cell.replace("|", r"\|").strip() for cell in cells) + " |"


def _lines() -> Iterator[str]:
    yield INTRODUCTION
    lecture = ""
    for lesson in engine.lessons():
        if lesson.lecture != lecture:
            lecture = lesson.lecture
            yield f"## {lecture}\n"
        result = engine.run(lesson.id)
        yield f"### {lesson.title} (`{lesson.id}`)\n"
        lists = {
            "Plots": list(lesson.plots),
            "Try this": [preset.title for preset in lesson.presets],
            "Facts": [f"`{name}`" for name in result.facts],
            "Columns of `rows`": [f"`{name}`" for name in result.rows],
        }
        yield from (f"- {title}: {'; '.join(items)}" for title, items in lists.items() if items)
        yield from _table(lesson.parameters)
        yield ""
    yield "## Learners\n\nThe values of `learner` and `learners`, with the parameters inside them."
    for name, learner in (classifiers() | regressors()).items():
        yield f"\n### {learner.title} (`{name}`)"
        yield from _table(declared(learner))


def page() -> str:
    return "\n".join(_lines()) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
