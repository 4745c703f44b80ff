"""The lessons on impurity and decision trees."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import entropy
from sklearn.metrics import mutual_info_score

import engine
from engine.views import Labels, Lines


def plot(run, title):
    return run.compute(run.lesson.plots[title])


def test_gain_is_the_mutual_information():
    table = engine.sample("loans")
    office = table["office"].values
    facts = engine.run("impurity", table, column="office", criterion="entropy", split="multiway").facts
    assert facts["gain"] == pytest.approx(mutual_info_score(office, table["defaulted"].values) / np.log(2))
    assert facts["gain_ratio"] == pytest.approx(facts["gain"] / entropy(np.bincount(office), base=2))


def test_dragging_the_threshold_moves_the_rows_and_raises_the_impurity():
    best = engine.run("impurity")
    moved = engine.run("impurity", **plot(best.run, "The split").handles[0].changes(100.5))
    assert ((moved.rows["branch"].cat.codes == 0) == (moved.run.table["income"].values < 100.5)).all()
    assert moved.facts["impurity"] > best.facts["impurity"]


def test_gain_favours_many_values_and_gain_ratio_does_not(preset):
    assert preset("impurity", "many-values").facts["column"] == "office"
    assert preset("impurity", "gain-ratio").facts["column"] in ("income", "home owner")


def test_three_categories_have_three_partitions_or_two_in_order(preset):
    assert len(preset("impurity", "partitions").run["candidates"].splits) == 3
    assert len(engine.run("impurity", column="education").run["candidates"].splits) == 2


def test_a_full_tree_overfits_and_pruning_helps(preset):
    full, pruned = preset("tree", "overfit"), preset("tree", "pruned").facts
    assert full.facts["training_error"] == 0
    assert full.facts["validation_error"] > full.run["by_depth"].validation[:5].min() + 0.02
    assert pruned["leaves"] < full.facts["leaves"] / 3
    assert (round(full.facts["validation_error"], 2), round(pruned["validation_error"], 2)) == (0.18, 0.14)


def test_an_empty_branch_answers_as_its_parent(preset):
    tree = preset("tree", "multiway").run["model"].tree
    empty = np.flatnonzero(tree.sizes == 0)
    assert len(empty)
    assert (tree.shares[empty].argmax(axis=1) == tree.counts[tree.parent[empty]].argmax(axis=1)).all()


def test_a_minimum_gain_stops_short_of_xor(preset):
    assert preset("tree", "xor").facts["leaves"] == 1
    assert preset("tree", "xor", min_gain=0).facts["training_error"] < 0.05


def test_a_node_selects_its_rows_and_its_region():
    run = engine.run("tree").run
    tree, rows = run["model"].tree, run["node_rows"]
    xy = np.column_stack([run.table[name].values for name in ("petal length", "petal width")])
    for node in range(1, len(tree)):
        selected = replace(run, selection=rows.of(node))
        assert selected["focus"] == node
        box = plot(selected, "Regions").marks[-1]
        assert isinstance(box, Lines)
        inside = ((xy > [min(box.x), min(box.y)]) & (xy < [max(box.x), max(box.y)])).all(axis=1)
        assert np.flatnonzero(inside).tolist() == sorted(rows.of(node))


def test_rules_pick_out_their_own_rows():
    run = engine.run("tree", engine.sample("moons", noise=0.3), max_depth=5).run
    sheet, frame = run.compute(run.lesson.sheets["Rules"]), {name: run.table[name].values for name in "xy"}
    for line, rule in enumerate(sheet.columns["If"]):
        tests = map(str.split, rule.split(" ∧ "))
        holds = np.all([(frame[name] < float(cut)) == (sign == "<") for name, sign, cut in tests], axis=0)
        assert np.flatnonzero(holds).tolist() == sorted(sheet.rows.of(line))


def test_playback_adds_one_test_a_step():
    run = engine.run("tree").run
    steps = range(run.compute(run.lesson.timeline).steps)
    assert [replace(run, step=step)["drawn"].tree.is_leaf.sum() for step in steps] == [1, 2, 3, 4, 5]


@pytest.fixture(scope="module")
def big():
    return engine.run("tree", engine.sample("moons", noise=0.5, size=1500), max_depth=None).run


def boxes_of(run):
    return next(mark for mark in plot(run, "Tree").marks if mark.details)


def test_a_big_diagram_has_no_overlapping_nodes_and_a_large_root(big):
    boxes = boxes_of(big)
    assert len(boxes.x0) > 500
    overlaps = (boxes.x0[:, None] < boxes.x1) & (boxes.y0[:, None] < boxes.y1)
    assert (overlaps & overlaps.T).sum() == len(boxes.x0)
    assert np.ptp([boxes.y0[0], boxes.y1[0]]) > np.ptp(boxes.y0) / 30


def test_clicks_lead_down_to_the_deepest_leaf_and_back_through_small_pictures(big):
    tree = big["model"].tree
    goal = big["node_rows"].of(len(tree) - 1)[0]
    run, clicks = replace(big, selection=big["node_rows"].of(tree.path_to(len(tree) - 1)[1])), 0
    while run["focus"] != len(tree) - 1:
        boxes, clicks = boxes_of(run), clicks + 1
        assert len(boxes.x0) < 32 and clicks < tree.depth[-1]
        holding = [boxes.rows.of(box) for box in range(len(boxes.x0)) if goal in boxes.rows.of(box)]
        run = replace(big, selection=holding[-1])
    for _click in range(tree.depth[-1]):
        run = replace(big, selection=boxes_of(run).rows.of(0))
    assert len(boxes_of(run).x0) == len(tree)


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("physician-fee-freeze", "physician-\nfee-freeze?"),
        ("过去十二个月的平均消费金额合计", "过去十二个月\n的平均消费…?"),
    ],
)
def test_long_names_are_wrapped_to_fit_their_boxes(name, shown):
    run = engine.run("tree", pd.DataFrame({name: list("ynyn"), "class": list("abab")})).run
    texts = [text for mark in plot(run, "Tree").marks if isinstance(mark, Labels) for text in mark.texts]
    assert f"{shown}\n4" in texts


def test_the_summary_follows_the_growth():
    run = replace(engine.run("tree").run, step=2)
    assert "3 leaves and gets 6 of 150" in run.compute(run.lesson.facts[0])[0].value
