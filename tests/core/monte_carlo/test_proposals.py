import numpy as np
import pytest
from scipy import stats

import mcmc_core as mc
from mcmc_core.monte_carlo.proposals import as_proposal

TWINS = [
    (mc.Normal(5, 6), stats.norm(5, 6)),
    (mc.StudentT(2.5, -1, 1e-6), stats.t(2.5, -1, 1e-6)),
    (mc.StudentT(1e6, 0, 2), stats.t(1e6, 0, 2)),
    (mc.Cauchy(3, 1e6), stats.cauchy(3, 1e6)),
    (mc.Uniform(-2, 7), stats.uniform(-2, 9)),
]


@pytest.mark.parametrize(("ours", "scipys"), TWINS)
def test_densities_and_draws_match_scipy(ours, scipys):
    x = scipys.median() + (scipys.ppf(0.75) - scipys.median()) * np.array([-1e4, -3, -0.3, 0, 1, 50])
    np.testing.assert_allclose(ours.logpdf(x), scipys.logpdf(x), rtol=1e-9)
    assert stats.kstest(ours.rvs(20_000, 0), scipys.cdf).pvalue > 1e-3


def test_a_mixture_draws_from_the_density_that_it_reports():
    mixture = mc.Mixture([mc.Normal(0, 2), stats.expon(10), mc.Cauchy()], [3, 7, 0])
    x = np.linspace(-5, 15, 41)
    np.testing.assert_allclose(
        np.exp(mixture.logpdf(x)), 0.3 * stats.norm(0, 2).pdf(x) + 0.7 * stats.expon(10).pdf(x)
    )
    draws = mixture.rvs(20_000, 0)
    assert (
        stats.kstest(draws, lambda x: 0.3 * stats.norm(0, 2).cdf(x) + 0.7 * stats.expon(10).cdf(x))[1] > 1e-3
    )
    np.testing.assert_array_equal(mixture.rvs(100, 0), draws[:100])


@pytest.mark.parametrize(
    "make",
    [
        lambda: mc.Normal(0, 0),
        lambda: mc.Normal(np.nan, 1),
        lambda: mc.Normal(1e20, 1),
        lambda: mc.StudentT(0),
        lambda: mc.Uniform(1, 1),
        lambda: mc.Mixture([]),
        lambda: mc.Mixture([mc.Normal()], [1, 2]),
        lambda: mc.Mixture([mc.Normal(), mc.Normal()], [1, -2]),
        lambda: as_proposal(stats.poisson(3)),
        lambda: as_proposal(stats.Binomial(n=5, p=0.5)),
        lambda: as_proposal(stats.norm(0, -1)),
        lambda: as_proposal(stats.norm([0, 1], 1)),
        lambda: as_proposal(stats.gamma),
        lambda: as_proposal(mc.Normal),
        lambda: as_proposal(stats.multivariate_normal([0, 0])),
        lambda: as_proposal(mc.Normal(), dim=2),
    ],
)
def test_an_unusable_proposal_is_refused(make):
    with pytest.raises(mc.InputError):
        make()
