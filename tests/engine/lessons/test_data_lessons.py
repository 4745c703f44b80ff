"""Lecture 2: the first look, attribute types, discretisation and binary similarity."""

import numpy as np
import pandas as pd
import pytest

import engine
from engine.data.table import Column, Table


def plot(result, title):
    return result.run.compute(result.run.lesson.plots[title])


def numbers(**columns):
    return Table(tuple(Column.of_numbers(name, values) for name, values in columns.items()))


def test_first_pair_separates_every_class_not_one_class_twice():
    rng, kind = np.random.default_rng(0), np.arange(300) % 3
    noise = rng.normal(size=(4, 300))
    table = numbers(
        a=9 * (kind == 0) + noise[0],
        twin=8 * (kind == 0) + noise[1],
        b=4 * (kind == 1) + noise[2],
        c=noise[3],
        label=kind,
    )
    assert plot(engine.run("explore", table), "Scatter plot").columns == ("a", "b")


def test_without_classes_the_first_pair_is_related_but_no_copy():
    a, b, c = np.random.default_rng(1).normal(size=(3, 200))
    assert plot(engine.run("explore", numbers(a=a, copy=2 * a, b=b, c=b + c)), "Scatter plot").columns == (
        "b",
        "c",
    )


def test_no_correlation_is_exactly_0_and_an_empty_column_is_not_compared():
    x, y = [0.4, 0.22, 0.35, 0.26, 0.08, 0.45], [0.53, 0.38, 0.32, 0.19, 0.41, 0.3]
    compared = engine.run("explore", numbers(x=x, y=y, blank=[np.nan] * 6)).run["associations"]
    assert compared.names == ["x", "y"] and compared.values[0, 1] == 0


def test_a_click_on_a_correlation_plots_that_pair():
    cells = plot(engine.run("explore"), "Correlations").marks[0]
    clicked = engine.run("explore", **{name: values[7] for name, values in cells.picks.items()})
    assert plot(clicked, "Scatter plot").columns == (cells.picks["x_axis"][7], cells.picks["y_axis"][7])
    assert clicked.facts["correlation"] == pytest.approx(cells.colour.values.ravel()[7])


def test_bars_and_boxes_stand_for_their_rows():
    result = engine.run("explore", x_axis="body mass", y_axis="body mass")
    mass, species = (result.run.table[name] for name in ("body mass", "species"))
    bars = plot(result, "Histogram").marks[0]
    assert (bars.y1 - bars.y0).sum() == len(mass.values) - mass.missing_count
    for item in range(len(bars.x0)):
        inside = mass.values[bars.rows.of(item)]
        assert bars.x0[item] <= inside.min() and inside.max() <= bars.x1[item]
    medians = pd.Series(mass.values).groupby(species.values).median()
    np.testing.assert_array_equal(plot(result, "Box plots").marks[1].details["Median"], medians)
    gaps = plot(result, "Missing values")
    assert result.run.table[gaps.y.names[0]].missing[gaps.marks[0].rows.of(0)].all()
    assert gaps.marks[0].details["Rows"].sum() == result.facts["missing"]


def test_simpsons_paradox(preset):
    result = preset("explore", "simpson")
    table, settings = result.run.table, {"x_axis": "bill length", "y_axis": "bill depth"}
    assert result.facts["correlation"] < -0.2
    for species in range(3):
        within = table.take(table["species"].values == species)
        assert engine.run("explore", within, **settings).facts["correlation"] > 0.3


def test_rings_have_no_correlation(preset):
    assert abs(preset("explore", "curved").facts["correlation"]) < 0.1


def test_moving_the_zero_changes_ratios_but_not_differences(preset):
    celsius, kelvin = engine.run("attributes").facts, preset("attributes", "kelvin").facts
    assert celsius["ratio"] == 2 and round(kelvin["ratio"], 2) == 1.04
    assert celsius["difference"] == kelvin["difference"] == 10 and celsius["sd"] == kelvin["sd"]
    assert kelvin["mean"] == pytest.approx(celsius["mean"] + 273.15)


def test_categories_get_only_the_summaries_of_their_type(preset):
    ordinal, nominal = preset("attributes", "ordinal"), preset("attributes", "nominal").facts
    sky = ordinal.run.table["sky"]
    assert ordinal.facts["median"] == sky.levels[int(np.median(sky.values))]
    assert len(set(plot(ordinal, "Recoding").marks[-1].x)) == 3
    assert nominal["mode"] == "west"
    assert np.isnan([ordinal.facts["mean"], nominal["median"], nominal["mean"]]).all()


def test_equal_width_crowds_skewed_data_and_equal_frequency_does_not(preset):
    width, frequency = preset("discretize", "width"), preset("discretize", "frequency")
    n, counts = len(width.rows), width.facts["counts"]
    assert counts[0] > 0.7 * n and counts[-1] <= 2
    np.testing.assert_allclose(np.divide(frequency.facts["counts"], n), 0.25, atol=0.04)
    values = frequency.run["observed"].values
    *others, last = np.diff([values.min(), *frequency.facts["cuts"], values.max()])
    assert last > 3 * max(others)


def test_dragging_a_cut_keeps_the_others():
    result = engine.run("discretize")
    dragged = engine.run("discretize", **plot(result, "Cuts").handles[0].changes(20))
    assert dragged.facts["cuts"] == [20, *result.facts["cuts"][1:]]


def test_a_value_on_a_cut_goes_below_and_a_missing_one_stays_missing():
    binned = engine.run("discretize", numbers(a=[1, 2, np.nan, 3, 9]), cuts=[2, 5]).rows["a (binned)"]
    assert binned.dropna().tolist() == ["≤ 2", "≤ 2", "(2, 5]", "> 5"] and pd.isna(binned[2])


def test_tied_values_that_merge_intervals_are_reported():
    result = engine.run("discretize", numbers(a=[0] * 9 + [1, 2]), method="frequency")
    assert result.facts["counts"] == [9, 2] and "only 2 intervals" in result.notices[0]


def test_shared_absences_inflate_simple_matching_only(preset):
    before, after = engine.run("jaccard").facts, preset("jaccard", "absences").facts
    assert before["simple_matching"] == 9 / 11 and after["simple_matching"] > 0.99
    assert (after["jaccard"], after["cosine"]) == (before["jaccard"], before["cosine"])
    apart = preset("jaccard", "nothing-shared").facts
    assert apart["jaccard"] == 0 and apart["simple_matching"] > 0.5


def test_a_number_whose_median_is_its_largest_value_still_splits_the_rows():
    assert engine.run("jaccard", numbers(a=[3, 3, 3, 2, 1])).facts["f11"] == 1


def test_the_last_item_of_a_basket_is_not_taken_for_a_class():
    items = {"tea": [1, 1, 0, 0], "jam": [1, 1, 0, 1]}
    assert engine.run("jaccard", numbers(**items)).facts["f11"] == 2
    assert engine.run("jaccard", numbers(**items, label=[1, 1, 0, 0])).facts["f11"] == 2


def test_typed_rows_give_the_four_counts():
    facts = engine.run("jaccard", a="1110000", b="1,0,0,1,1,1,0").facts
    assert [facts[name] for name in ("f11", "f10", "f01", "f00")] == [1, 2, 3, 1]
    with pytest.raises(engine.InputError, match="equally long"):
        engine.run("jaccard", a="101", b="10")


def test_trend_lines_are_least_squares_and_reverse_within_each_species(preset):
    dots, overall, *species = plot(preset("explore", "simpson"), "Scatter plot").marks
    assert overall.y == pytest.approx(np.polyval(np.polyfit(dots.x, dots.y, 1), overall.x))
    assert overall.y[1] < overall.y[0]
    assert [line.y[1] > line.y[0] for line in species] == [True] * 3


def test_a_table_with_no_numbers_cannot_be_discretised():
    with pytest.raises(engine.InputError, match="no numeric column"):
        engine.run("discretize", pd.DataFrame({"vote": [*"ynyny"]}))
