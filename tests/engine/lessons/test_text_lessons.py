"""Lecture 7.3: each preset's claim, and what a user's own text meets."""

import dataclasses

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

import engine
from engine.data.table import Column, Table
from engine.runtime.catalogue import find_lesson
from engine.runtime.result import Result
from engine.runtime.runner import Run
from engine.stages.search import excerpt

TOPIC_MODELS = ["nmf", "plsa", "lda"]


def preset(lesson, name, **changes):
    chosen = next(each for each in find_lesson(lesson).presets if each.id == name)
    return Result(Run.of(find_lesson(lesson), chosen.data, {**chosen.settings, **changes}))


def cells(result, name):
    return [result.run.table[name].text(row) for row in range(len(result.run.table))]


def saying(result, phrase):
    return np.array([phrase in text.lower() for text in cells(result, "text")])


def on(result, topic):
    return np.array(cells(result, "topic")) == topic


def agreement(result):
    return adjusted_rand_score(cells(result, "topic"), result.rows["topic"].astype(str))


def table_of(*texts):
    return Table((Column.of_strings("text", texts, type="text"),))


@pytest.mark.parametrize(
    ("name", "asked", "synonym"),
    [("synonym", "mri", "magnetic resonance imaging"), ("chinese-synonym", "医生", "大夫")],
)
def test_keywords_miss_a_synonym(name, asked, synonym):
    result = preset("tfidf", name)
    assert result.rows["score"][saying(result, asked)].min() > 0
    assert result.rows["score"][saying(result, synonym)].max() == 0


@pytest.mark.parametrize(
    ("name", "topics"), [("ambiguous", ["coal", "data"]), ("chinese-ambiguous", ["水果", "科技"])]
)
def test_keywords_mix_two_meanings(name, topics):
    result = preset("tfidf", name)
    assert [(result.rows["score"][on(result, topic)] > 0).sum() for topic in topics] == [5, 5]


def test_a_stop_word_matches_but_does_not_decide():
    result = preset("tfidf", "stop-words")
    score, coal = result.rows["score"], saying(result, "coal")
    assert (score > 0).mean() > 0.8 and score[coal].min() > 5 * score[~coal].max()


def test_speeches_with_both_words_come_first():
    result = preset("tfidf", "speeches")
    best = result.rows["score"].nlargest(5).index
    assert (saying(result, "nuclear") & saying(result, "weapons"))[best].all()


@pytest.mark.parametrize(("name", "synonym"), [("synonym", " car "), ("chinese", "电脑")])
def test_concepts_find_the_synonym(name, synonym):
    result = preset("lsa", name)
    found = result.rows[saying(result, synonym) & (on(result, "cars") | on(result, "科技"))]
    assert found["keyword score"].max() == 0 and found["score"].median() > 0.9
    assert result.facts["concept_precision"] == 1


def test_too_few_concepts_blur_topics():
    two, four = preset("lsa", "too-few"), preset("lsa", "synonym")
    others = on(two, "coal") | on(two, "data")
    assert two.rows["score"][others].median() > 0.9 and four.rows["score"][others].median() < 0.1


def test_all_concepts_rank_as_keywords_do():
    rows = preset("lsa", "too-many").rows
    ratio = rows["score"].max() / rows["keyword score"].max()
    np.testing.assert_allclose(rows["score"], ratio * rows["keyword score"], atol=1e-9)


def test_a_short_query_gains_less_than_a_long_one():
    def gain(result):
        return result.facts["concept_precision"] - result.facts["keyword_precision"]

    short, long = preset("lsa", "short-query"), preset("lsa", "long-query")
    other_meaning = gain(preset("lsa", "short-query", sought="coal"))
    assert gain(short) <= 0 < other_meaning
    assert (gain(short) + other_meaning) / 2 < gain(long) and long.facts["concept_precision"] == 1


def test_concepts_find_schools_without_the_word():
    result = preset("lsa", "speeches")
    best = result.rows["score"].nlargest(12).index
    assert (saying(result, "school") & ~saying(result, "teachers"))[best].sum() >= 3


def test_a_query_with_no_known_word_says_so():
    for lesson in ("tfidf", "lsa"):
        result = engine.run(lesson, query="the zebra")
        assert any("no known word" in notice for notice in result.notices)
        assert not result.rows["score"].any()
        assert all(result.run.compute(plot).title for plot in result.run.lesson.plots.values())
    assert any("zebra" in notice for notice in engine.run("tfidf", query="coal zebra").notices)


def test_a_chinese_query_is_cut_into_words_that_the_documents_have():
    result = engine.run("tfidf", engine.sample("short-texts-zh"), query="新款手机")
    assert set(result.facts["query_words"]) == {"新款", "手机"}


def test_missing_and_empty_documents_are_left_out_aloud():
    result = engine.run("tfidf", table_of("coal mine", None, "the of", "data mine"), query="coal")
    np.testing.assert_allclose(result.rows["score"], [1, np.nan, np.nan, 0])
    assert sum("left out" in notice for notice in result.notices) == 2


def test_refusals_name_the_way_out():
    with pytest.raises(engine.InputError, match="no column of text"):
        engine.run("lda", engine.sample("penguins"))
    for table, settings in [(table_of("coal mine", "brain scan"), {}), (None, {"k": 60})]:
        with pytest.raises(engine.InputError) as refusal:
            engine.run("nmf", table, **settings)
        assert engine.run("nmf", table, **refusal.value.fix.changes).facts["top_words"]


@pytest.mark.parametrize(("lesson", "plot"), [("lsa", "Concepts"), ("lda", "Topics")])
def test_a_click_on_a_word_shows_its_texts(lesson, plot):
    run = engine.run(lesson).run
    bars, *_others, labels = run.compute(run.lesson.plots[plot]).marks
    clicked = dataclasses.replace(run, selection=bars.rows.of(labels.texts.index("coal")))
    shown = clicked.compute(run.lesson.sheets["Texts"]).columns["Text"]
    assert set(shown) == {text for text in run.table["text"].levels if "coal" in text.lower()}


@pytest.mark.parametrize("lesson", TOPIC_MODELS)
def test_topic_models_recover_the_topics(lesson):
    result = engine.run(lesson)
    assert agreement(result) > 0.9
    np.testing.assert_allclose(result.rows[["T1", "T2", "T3", "T4"]].sum(axis=1), 1)
    chinese = preset(lesson, "chinese")
    assert agreement(chinese) > 0.85
    assert sum("苹果" in words for words in chinese.facts["top_words"]) == 2
    speeches = preset(lesson, "speeches").facts["top_words"]
    for pair in ({"health", "care"}, {"energy", "oil"}, {"peace", "freedom"}):
        assert any(pair <= set(words) for words in speeches), pair


@pytest.mark.parametrize("lesson", TOPIC_MODELS)
def test_stopping_early_is_reported(lesson):
    assert any("still changing" in notice for notice in engine.run(lesson, iterations=2).notices)


def test_nmf_finds_the_topics_from_noise():
    result = preset("nmf", "from-noise")
    assert agreement(result) > 0.9 and (np.diff(result.run["fit"].objectives) <= 0).all()


def test_plsa_sticks_from_a_random_start():
    stuck, good = preset("plsa", "local-optimum"), engine.run("plsa")
    assert stuck.facts["objective"] < good.facts["objective"] - 10 and agreement(stuck) < 0.8


@pytest.mark.parametrize(("lesson", "sign"), [("nmf", -1), ("plsa", 1)])
def test_more_topics_fit_better_by_splitting(lesson, sign):
    more, right = preset(lesson, "too-many"), engine.run(lesson)
    assert sign * more.facts["objective"] > sign * right.facts["objective"]
    assert agreement(more) < agreement(right)


def test_the_priors_of_lda_control_sparsity():
    def shares(name):
        return preset("lda", name).rows[["T1", "T2", "T3", "T4"]]

    assert (shares("small-alpha").max(axis=1) > 0.95).mean() > 0.85
    assert shares("large-alpha").min(axis=None) > 0.1
    vague, usual = preset("lda", "large-beta").facts, engine.run("lda").facts
    assert vague["words_per_topic"] > 0.8 * vague["words"] > 2 * usual["words_per_topic"]


def test_no_direction_has_more_variance_than_the_first_component():
    result = preset("pca", "direction")
    (bead,) = result.run.compute(result.run.lesson.plots["By angle"]).handles
    angles = np.radians(bead.x)
    expected = np.var(result.run["points"].x @ [np.cos(angles), np.sin(angles)], axis=0, ddof=1)
    np.testing.assert_allclose(bead.y, expected)
    assert expected.max() == pytest.approx(result.facts["variances"][0], rel=1e-3)


def test_claims_about_principal_components():
    unscaled = preset("pca", "unscaled")
    loading = unscaled.run["components"].axes[0, unscaled.run["points"].encoder.names.index("proline")]
    assert unscaled.facts["variance_share"][0] > 0.99 and loading > 0.99
    assert preset("pca", "digits").facts["share_kept"] > 0.9
    assert preset("pca", "rings").facts["share_kept"] == pytest.approx(0.5, abs=0.06)


def test_reconstruction_error_is_the_mean_over_rows():
    result = engine.run("pca", k=3)
    assert list(result.rows)[:3] == ["PC1", "PC2", "PC3"]
    assert result.rows["reconstruction error"].mean() == pytest.approx(result.facts["reconstruction_error"])


def test_claims_about_low_rank():
    assert np.linalg.matrix_rank(preset("svd", "rank-one").run["rebuilt"]) == 1
    likeness = preset("svd", "compression").facts
    assert likeness["storage_share"] < 0.4 and likeness["relative_error"] < 0.05
    assert preset("svd", "table").facts["relative_error"] < 0.05
    clean, noisy = engine.run("svd").run["points"].x, preset("svd", "noise").run
    assert np.linalg.norm(noisy["rebuilt"] - clean) < 0.7 * np.linalg.norm(noisy["points"].x - clean)


def test_a_long_match_is_shown_from_just_before_the_word():
    filler = "the toil of many years went by " * 5
    assert excerpt(filler + "until Oil was found", ["oil"]) == "…by until Oil was found"
    assert excerpt("很久以前" * 30 + "苹果熟了", ["苹果"]) == "…很久以前很久以前苹果熟了"
    assert excerpt("a short text that ends with oil", ["oil"]).startswith("a short")
    assert excerpt(filler, []) == excerpt(filler, ["oil"]) == filler.strip()


def test_svd_standardises_only_when_a_column_would_drown_the_others():
    penguins = engine.sample("penguins")
    assert "standardised" in engine.run("svd", penguins).notices
    assert "not scaled" in engine.run("svd", penguins, scale="none").notices
    assert "not scaled" in engine.run("svd", engine.sample("iris")).notices
