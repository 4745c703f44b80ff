"""What the lessons put in words: controls that apply, names that fit, and working that adds up."""

import math
import re

import pandas as pd
import pytest

import engine
from engine.data.table import Column, Table
from engine.runtime.fields import fields_of


@pytest.mark.parametrize(
    ("lesson", "name", "showing", "hiding"),
    [
        ("attributes", "zero", {}, {"column": "sky"}),
        ("explore", "trends", {}, {"x_axis": "island"}),
        ("jaccard", "measure", {}, {"source": "typed"}),
        ("significance", "alternative", {}, {"group": "clinic"}),
        ("significance", "null", {}, {"column": "rested"}),
        ("significance", "compare", {}, {"group": ""}),
        ("significance", "chance", {"column": "rested", "group": ""}, {}),
        ("significance", "success", {"column": "rested", "group": ""}, {}),
        ("multiple-testing", "effect", {}, {"real_share": 0}),
        ("kmeans", "y_axis", {}, {"features": ["x"]}),
        ("outliers-lof", "positive", {}, {"target": ""}),
    ],
)
def test_a_control_that_does_nothing_is_hidden(lesson, name, showing, hiding):
    for settings in (showing, hiding):
        run = engine.run(lesson, **settings).run
        names = [each.name for each in fields_of(run.lesson.parameters, run.values, run.table, run.ask)]
        assert (name in names) == (settings is showing)


@pytest.mark.parametrize("lesson", ["jaccard", "distances"])
def test_long_labels_are_cut_and_repeating_ones_give_way_to_numbers(lesson):
    def summary(labels):
        numbers = (
            Column.of_numbers(name, [row * step % 5 for row in range(8)]) for step, name in enumerate("ab", 1)
        )
        return engine.run(lesson, Table((Column.of_strings("name", labels, "label"), *numbers))).facts[
            "summary"
        ]

    named = summary([f"{row} is a passenger with a very long name" for row in range(8)])
    assert "0 is a pass…" in named and len(named) <= 92
    assert "18.00" not in summary(["18.00", "19.00"] * 4)


def test_a_test_of_one_mean_names_the_mean():
    heights = pd.DataFrame({"height": [171.2, 168.4, 175.9, 180.3, 166.1]})
    assert "fail to reject μ = 170" in engine.run("significance", heights, null=170).facts["summary"]


def value_of(latex):
    """The number that a line of arithmetic in LaTeX stands for."""
    for pattern, python in [
        (r"\{,\}", ""),
        (r"\\frac\{([^{}]*)\}\{([^{}]*)\}", r"((\1) / (\2))"),
        (r"\\sqrt\{(.*)\}", r"sqrt(\1)"),
        (r"\\ln ([\d.]+)", r"* log(\1)"),
        (r"\\ln\(", "* log("),
        (r"\\pi", "* pi"),
        (r"\\cdot", "*"),
    ]:
        latex = re.sub(pattern, python, latex)
    return eval(latex, {"log": math.log, "sqrt": math.sqrt, "pi": math.pi})


@pytest.mark.parametrize(
    ("lesson", "settings"),
    [
        *(
            ("mle", {"distribution": name})
            for name in ("bernoulli", "binomial", "poisson", "exponential", "uniform")
        ),
        ("mle", {"distribution": "normal", "guess": 170, "guess_sd": 8}),
        ("outliers-profile", {}),
    ],
)
def test_the_worked_numbers_give_the_stated_result(lesson, settings):
    run = engine.run(lesson, **settings).run
    arithmetic, result = run.compute(run.lesson.working)[-1].numbers.split(" = ")
    assert value_of(arithmetic) == pytest.approx(float(result.split()[0]), rel=0.01)
