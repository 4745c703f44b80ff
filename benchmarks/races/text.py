"""LDA, NMF and PCA against scikit-learn. Both sides start from the same texts or columns."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.decomposition import NMF, PCA, LatentDirichletAllocation
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import StandardScaler, normalize

import engine
from benchmarks.race import Contest, Race
from engine.data.table import Column, Table

TOPICS, PRIOR = 10, 0.1


def drawn_texts(documents: int, words: int, length: int = 100) -> list[str]:
    """Documents drawn from LDA's own model."""
    rng = np.random.default_rng(0)
    topics = rng.dirichlet(np.full(words, PRIOR), TOPICS)
    vocabulary = np.array([f"w{index}" for index in range(words)])
    mixtures = rng.dirichlet(np.full(TOPICS, PRIOR), documents)
    return [" ".join(rng.choice(vocabulary, length, p=mixture @ topics)) for mixture in mixtures]


def objective_of(lesson: str, table: Table) -> float:
    return engine.run(lesson, table, k=TOPICS, min_documents=1, max_share=1).facts["objective"]


def lda(documents: int = 5000) -> Contest:
    texts = drawn_texts(documents, 5000)

    def peer(**options: Any) -> Any:
        counts = CountVectorizer().fit_transform(texts)
        model = LatentDirichletAllocation(
            TOPICS, doc_topic_prior=PRIOR, topic_word_prior=PRIOR, random_state=0, **options
        ).fit(counts)
        return partial(model.score, counts)  # its evidence bound, worked out off the clock

    return Contest(
        partial(objective_of, "lda", Table((Column.of_strings("text", texts, type="text"),))),
        {
            "scikit-learn, batch": peer,
            "scikit-learn, online": partial(
                peer, learning_method="online", total_samples=documents, max_iter=3
            ),
        },
        lambda ours, bound: ours >= 1.001 * bound(),
    )


def nmf(documents: int = 20_000) -> Contest:
    texts = drawn_texts(documents, 5000)

    def peer() -> float:
        counts = CountVectorizer().fit_transform(texts)
        weights = normalize(counts.multiply(np.log(documents / counts.getnnz(axis=0))).tocsr())
        return NMF(TOPICS, random_state=0).fit(weights).reconstruction_err_ ** 2

    return Contest(
        partial(objective_of, "nmf", Table((Column.of_strings("text", texts, type="text"),))),
        {"scikit-learn": peer},
        lambda ours, error: ours <= 1.001 * error,
    )


def pca(rows: int = 1_000_000) -> Contest:
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(rows, 20)) @ rng.normal(size=(20, 20))).add_prefix("x")
    table = engine.load(frame)
    return Contest(
        lambda: engine.run("pca", table).facts["variance_share"],
        {"scikit-learn": lambda: PCA().fit(StandardScaler().fit_transform(frame)).explained_variance_ratio_},
        np.allclose,
    )


RACES = [
    Race("LDA, 5k x 5k, 10 topics", 4, lda),
    Race("NMF, 20k x 5k, 10 topics", 1 / 1.2, nmf),
    Race("PCA, standardised, 1M x 20", 1 / 1.2, pca),
]
