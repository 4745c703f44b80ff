from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer

from engine.algorithms.text.counts import count_words, prune
from engine.algorithms.text.weights import rarity_of, weigh
from engine.algorithms.text.words import split_words

TEXTS = ["coal mine coal shaft", "data mine rules", "brain scan data", "scan data mine", "coal"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("The miner's lamp: DON’T_drop it!", ["the", "miner", "lamp", "don't", "drop", "it"]),
        ("Café naïve B2B", ["café", "naïve", "b2b"]),
        ("医生用ＭＲＩ检查大脑。Good", ["医生", "用", "mri", "检查", "大脑", "good"]),
        ("菜不好吃，不新鲜", ["菜", "不好吃", "不新鲜"]),
        ("… !? 🙂", []),
    ],
)
def test_words_of_english_chinese_and_both(text, words):
    assert split_words(text) == words


@given(st.lists(st.text("ab c'1的煤矿，\n"), max_size=6))
def test_counts_are_the_tally_of_each_text(texts):
    counts = count_words(texts)
    for text, row in zip(texts, counts.matrix.toarray(), strict=True):
        assert {counts.words[j]: row[j] for j in np.flatnonzero(row)} == Counter(split_words(text))


@pytest.mark.parametrize(("fewest", "share", "most"), [(1, 1.0, None), (2, 0.4, None), (1, 1.0, 3)])
def test_pruning_agrees_with_scikit_learn(fewest, share, most):
    peer = CountVectorizer(min_df=fewest, max_df=share, max_features=most)
    expected = peer.fit_transform(TEXTS).toarray()
    ours = prune(count_words(TEXTS), min_documents=fewest, max_share=share, max_words=most)
    assert ours.words == tuple(peer.get_feature_names_out())
    np.testing.assert_array_equal(ours.matrix.toarray(), expected)


def test_stop_words_go_in_both_languages():
    counts = count_words(["the 3 x coal mines", "我们的煤矿"])
    assert prune(counts, ignored={"mines"}).words == ("coal", "煤矿")
    assert prune(counts, stop_words=False).words == counts.words


def test_other_texts_are_counted_in_the_known_words():
    others = ["scan the coal scan", "", "unheard of"]
    expected = CountVectorizer().fit(TEXTS).transform(others).toarray()
    np.testing.assert_array_equal(count_words(TEXTS).count_known(others).toarray(), expected)


def test_weights_follow_the_course_formula():
    counts = count_words([f"{text} everywhere" for text in [*TEXTS, ""]])
    t = counts.matrix.toarray()
    tg = t * np.log(len(t) / (t > 0).sum(axis=0))
    weights = weigh(counts.matrix, rarity_of(counts)).matrix.toarray()
    np.testing.assert_allclose(weights[:-1], tg[:-1] / np.linalg.norm(tg[:-1], axis=1, keepdims=True))
    assert not weights[-1].any()
