from itertools import islice

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from scipy.special import digamma, gammaln
from sklearn.decomposition import NMF, LatentDirichletAllocation

from engine.algorithms.topics import expectation
from engine.algorithms.topics.factors import random_start
from engine.algorithms.topics.lda import gamma_terms, lda_steps
from engine.algorithms.topics.nmf import nmf_steps
from engine.algorithms.topics.plsa import plsa_steps


def counts_of(seed, documents=12, words=9):
    counts = np.random.default_rng(seed).poisson(0.7, (documents, words)) + np.eye(documents, words)
    counts[:, 0] += 1
    return csr_array(counts)


def after(steps, iterations):
    return next(islice(steps, iterations, None))


@given(st.integers(0, 999), st.integers(1, 6), st.sampled_from([0.01, 0.3, 50]), st.sampled_from([0.01, 5]))
def test_objectives_never_get_worse(seed, k, alpha, beta):
    counts = counts_of(seed)
    start = random_start(*counts.shape, k, seed)
    for sign, steps in [
        (-1, nmf_steps(counts, start)),
        (1, plsa_steps(counts, start)),
        (1, lda_steps(counts, start, alpha, beta)),
    ]:
        assert (sign * np.diff([each.objective for each in islice(steps, 25)]) > -1e-8).all()


def test_nmf_takes_the_steps_of_scikit_learn():
    counts = counts_of(0)
    start, end = islice(nmf_steps(counts, random_start(*counts.shape, 3, 0)), 0, 301, 300)
    peer = NMF(3, init="custom", max_iter=300, tol=0)
    left = peer.fit_transform(counts, W=start.by_document.copy(), H=start.by_word.T.copy())
    np.testing.assert_allclose(end.by_document @ end.by_word.T, left @ peer.components_, atol=1e-8)
    np.testing.assert_allclose(end.objective, peer.reconstruction_err_**2)


def test_a_plsa_step_is_the_textbook_e_step_and_m_step():
    counts = counts_of(1)
    first, second = islice(plsa_steps(counts, random_start(*counts.shape, 3, 0)), 2)
    joint = first.by_document[:, None, :] * first.by_word[None, :, :]
    shared = counts.toarray()[:, :, None] * joint / joint.sum(axis=2, keepdims=True)
    np.testing.assert_allclose(first.objective, np.sum(counts.toarray() * np.log(joint.sum(axis=2))))
    np.testing.assert_allclose(second.by_word, shared.sum(axis=0) / shared.sum(axis=(0, 1)))
    np.testing.assert_allclose(second.by_document, shared.sum(axis=1) / shared.sum(axis=(1, 2))[:, None])


def test_lda_ends_where_scikit_learn_finds_the_same_mixtures_and_bound():
    counts = 3 * counts_of(2)
    ours = after(lda_steps(counts, random_start(*counts.shape, 3, 0), 1.0, 0.5), 500)
    peer = LatentDirichletAllocation(
        3,
        doc_topic_prior=1.0,
        topic_word_prior=0.5,
        max_iter=1,
        mean_change_tol=1e-9,
        max_doc_update_iter=999,
    ).fit(counts)
    peer.components_ = topics = ours.by_word.T.copy()
    peer.exp_dirichlet_component_ = np.exp(digamma(topics) - digamma(topics.sum(axis=1, keepdims=True)))
    np.testing.assert_allclose(ours.shares, peer.transform(counts), atol=1e-4)
    np.testing.assert_allclose(ours.objective, peer.score(counts))


def test_threads_share_out_the_same_counts(monkeypatch):
    counts = counts_of(3, documents=11)
    start = random_start(*counts.shape, 3, 0)
    alone = expectation.expected_counts(counts, start.shares, start.distributions)
    monkeypatch.setattr(expectation, "ENTRIES_WORTH_THREADS", 0)
    split = expectation.expected_counts(counts, start.shares, start.distributions)
    np.testing.assert_allclose(split.by_document, alone.by_document)
    np.testing.assert_allclose(split.by_word, alone.by_word)
    np.testing.assert_allclose(split.objective, alone.objective)


@given(st.floats(-4, 9))
def test_gamma_terms_match_scipy(power):
    values = np.array([10.0**power, 1.0, 0.3])
    digammas, total = gamma_terms(values)
    np.testing.assert_allclose(digammas, digamma(values), rtol=1e-11, atol=1e-11)
    np.testing.assert_allclose(total, gammaln(values).sum(), rtol=1e-11, atol=1e-10)
