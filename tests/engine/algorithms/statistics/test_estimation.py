import numpy as np
import pytest
from scipy import optimize, stats
from statsmodels.stats.rates import confint_poisson

from engine.algorithms.statistics.conjugate import Belief
from engine.algorithms.statistics.estimators import Estimator, simulate
from engine.algorithms.statistics.likelihood import Sample

TRIALS, SD = 6, 1.5
# Each family's parameter, and SciPy's law with its arguments.
LAWS = {
    "binomial": (0.3, stats.binom, lambda theta: (TRIALS, theta)),
    "poisson": (2.5, stats.poisson, lambda theta: (theta,)),
    "exponential": (0.4, stats.expon, lambda theta: (0, 1 / theta)),
    "uniform": (7.0, stats.uniform, lambda theta: (0, theta)),
    "normal": (3.0, stats.norm, lambda theta: (theta, SD)),
}


def draw(family, size):
    truth, law, arguments = LAWS[family]
    return law.rvs(*arguments(truth), size=size, random_state=0).astype(float)


def sample_of(family, x):
    return Sample.of(family, x, TRIALS if family == "binomial" else 1)


def log_likelihood(family, x, theta):
    _truth, law, arguments = LAWS[family]
    log_density = law.logpmf if family in ("binomial", "poisson") else law.logpdf
    return log_density(x[:, None], *arguments(np.atleast_1d(theta))).sum(axis=0)


@pytest.mark.parametrize("family", LAWS)
def test_log_likelihood_is_scipys_and_peaks_at_the_estimate(family):
    x = draw(family, 30)
    sample = sample_of(family, x)
    thetas = sample.estimate * np.array([0.5, 0.999, 1, 1.001, 2])
    expected = log_likelihood(family, x, thetas)
    np.testing.assert_allclose(sample.log_likelihood(thetas, SD), expected)
    assert expected.argmax() == 2


def test_intervals_match_the_libraries():
    exact = stats.binomtest(7, 10).proportion_ci(0.9)
    assert Sample("binomial", 10, 7).interval(0.9) == pytest.approx(exact)
    assert Sample("binomial", 10, 0).interval(0.9) == pytest.approx(stats.binomtest(0, 10).proportion_ci(0.9))
    assert Sample("poisson", 8, 21).interval(0.95) == pytest.approx(confint_poisson(21, 8, method="exact-c"))
    x = draw("normal", 12)
    assert Sample.of("normal", x).interval(0.95) == pytest.approx(
        stats.ttest_1samp(x, 0).confidence_interval()
    )


@pytest.mark.parametrize(
    ("family", "interval", "truth"),
    [("exponential", "interval", 0.4), ("uniform", "interval", 7), ("normal", "variance_interval", SD**2)],
)
def test_intervals_cover_the_truth_as_often_as_they_claim(family, interval, truth):
    low, high = np.transpose([getattr(sample_of(family, x), interval)(0.8) for x in draw(family, (1000, 4))])
    assert np.mean((low <= truth) & (truth <= high)) == pytest.approx(0.8, abs=0.04)


@pytest.mark.parametrize("family", ["binomial", "poisson", "exponential", "normal"])
def test_posterior_is_prior_times_likelihood(family):
    x, prior = draw(family, 8), Belief(family, 3.0, 2.0)
    posterior = prior.after(len(x), x.sum(), TRIALS, SD)
    prior_law = {"binomial": stats.beta(3, 2), "normal": stats.norm(1.5, 0.5**0.5)}.get(
        family, stats.gamma(3, scale=0.5)
    )

    def log_product(theta):
        return prior_law.logpdf(theta) + log_likelihood(family, x, theta)

    theta = np.linspace(*posterior.law.central(1 - 1e-9), 2001)
    density = np.exp(log_product(theta))
    density /= np.trapezoid(density, theta)
    np.testing.assert_allclose(posterior.law.density(theta), density, rtol=1e-6)
    assert posterior.mean == pytest.approx(np.trapezoid(theta * density, theta))
    peak = optimize.minimize_scalar(lambda each: -log_product(each)[0], bounds=theta[[0, -1]])
    assert posterior.mode == pytest.approx(peak.x, abs=1e-4)
    flat = Belief.flat(family).after(len(x), x.sum(), TRIALS, SD)
    assert flat.mode == pytest.approx(sample_of(family, x).estimate)


@pytest.mark.parametrize(
    ("a", "b", "mode"), [(0.5, 0.5, np.nan), (1, 1, np.nan), (0.5, 3, 0), (3, 0.5, 1), (1, 4, 0)]
)
def test_a_beta_law_may_peak_at_an_end_or_nowhere(a, b, mode):
    np.testing.assert_equal(Belief("binomial", a, b).mode, mode)


@pytest.mark.parametrize("corrected", [False, True])
@pytest.mark.parametrize("name", ["frequency", "mean", "poisson", "variance", "maximum", "rate"])
def test_simulated_bias_and_variance_agree_with_theory(name, corrected):
    estimator, simulated = Estimator(name, 0.6, corrected), np.hstack([*simulate(name, 0.6, 25, 20_000, 0)])
    for n in 8, 25:
        errors = simulated[n - 1] * estimator.factor(n) - 0.6
        for values, theory in (
            (errors, estimator.bias(n)),
            ((errors - errors.mean()) ** 2, estimator.variance(n)),
        ):
            assert values.mean() == pytest.approx(theory, abs=4 * stats.sem(values))
