import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import mcmc_core as mc

PROPOSALS = [
    mc.RandomWalk(3),
    mc.UniformWalk(5),
    mc.CauchyWalk(2),
    mc.DriftingWalk(3, drift=1),
    mc.Independence(5, centre=4),
    mc.LogNormalWalk(1),
]
each_proposal = pytest.mark.parametrize("proposal", PROPOSALS, ids=lambda p: type(p).__name__)


def gamma():
    return mc.Target.from_formula("x^2*exp(-x)*(x>0)")


def scipy_proposal(proposal, x):
    s = proposal.sigma
    return {
        mc.RandomWalk: lambda: stats.norm(x, s),
        mc.UniformWalk: lambda: stats.uniform(x - s, 2 * s),
        mc.CauchyWalk: lambda: stats.cauchy(x, s),
        mc.DriftingWalk: lambda: stats.norm(x + proposal.drift, s),
        mc.Independence: lambda: stats.norm(proposal.centre + 0 * x, s),
        mc.LogNormalWalk: lambda: stats.lognorm(s, scale=x),
    }[type(proposal)]()


def assert_moments(draws, mean, variance):
    for values, exact in ((draws, mean), ((draws - mean) ** 2, variance)):
        assert mc.ess_mean(values) > 400
        assert not mc.chain_mean(values).disagrees_with(exact)


@each_proposal
def test_the_recorded_numbers_reproduce_every_decision(proposal):
    run = mc.metropolis_hastings(gamma(), proposal, 2000, start=[1, 9], n_chains=2, rng=0)
    x, proposed = run.current[..., 0], run.proposed[..., 0]
    p = stats.gamma(3)
    forward, backward = (scipy_proposal(proposal, a).logpdf(b) for a, b in ((x, proposed), (proposed, x)))
    ratio = np.exp(p.logpdf(proposed) - forward - p.logpdf(x) + backward)

    assert run.acceptance_probability == pytest.approx(np.minimum(ratio, 1), abs=1e-9)
    assert (run.accepted == (run.u < run.acceptance_probability)).all()
    assert (run.draws[..., 0] == np.where(run.accepted, proposed, x)).all()
    assert run.log_p_current == pytest.approx(p.logpdf(x) + math.log(2))
    assert run.log_q_forward == pytest.approx(forward)
    assert np.exp(np.subtract(*run.log_weights)) == pytest.approx(ratio, abs=1e-9)
    assert stats.kstest(scipy_proposal(proposal, x).cdf(proposed).ravel(), "uniform").pvalue > 1e-3


@each_proposal
def test_every_proposal_samples_the_target(proposal):
    assert_moments(mc.metropolis_hastings(gamma(), proposal, 30_000, n_chains=4, rng=1).kept(500), 3, 3)


@pytest.mark.parametrize(
    ("formula", "bounds", "proposal", "truth"),
    [
        ("1", (2, 3), mc.RandomWalk(0.5), stats.uniform(2)),
        ("x^(-1/2)*(1-x)^(-1/2)", (0, 1), mc.RandomWalk(0.5), stats.beta(0.5, 0.5)),
        ("x^(-1/2)*exp(-x)", (0, None), mc.LogNormalWalk(3), stats.gamma(0.5)),
        ("x^500*(1-x)^700", (0, 1), mc.RandomWalk(0.03), stats.beta(501, 701)),
        ("exp(-(x/1e-6)^2/2)", None, mc.RandomWalk(2.4e-6), stats.norm(0, 1e-6)),
        ("exp(-((x-5e6)/1e6)^2/2)", None, mc.RandomWalk(2.4e6), stats.norm(5e6, 1e6)),
        ("exp(-1000-x^2/2)", None, mc.Independence(2), stats.norm()),
    ],
)
def test_awkward_targets(formula, bounds, proposal, truth):
    run = mc.metropolis_hastings(mc.Target.from_formula(formula, bounds), proposal, 30_000, n_chains=4, rng=2)
    assert_moments(run.kept(500), truth.mean(), truth.var())


def test_a_python_function_in_three_dimensions():
    sd = np.array([0.1, 1, 10])
    target = mc.Target(lambda x: -np.sum((x / sd) ** 2) / 2, dim=3)
    run = mc.metropolis_hastings(target, mc.RandomWalk(1.4 * sd), 6000, start=(0, 0, 0), n_chains=2, rng=0)
    for i in range(3):
        assert_moments(run.draws[:, :, i], 0, sd[i] ** 2)


def test_a_function_and_its_formula_give_the_same_run():
    targets = mc.Target(lambda x: -(x[0] ** 2) / 2), mc.Target.from_formula("exp(-x^2/2)")
    a, b = (mc.metropolis_hastings(t, mc.DriftingWalk(), 300, start=0, rng=3).draws for t in targets)
    assert a == pytest.approx(b)


@pytest.mark.parametrize("mistake", [None, "redraw"])
def test_a_longer_run_with_more_chains_begins_like_a_shorter_one(mistake):
    short = mc.metropolis_hastings(gamma(), mc.RandomWalk(50), 50, n_chains=2, rng=4, mistake=mistake)
    long = mc.metropolis_hastings(gamma(), mc.RandomWalk(50), 500, n_chains=3, rng=4, mistake=mistake)
    assert (long.draws[:2, :50] == short.draws).all()


def test_redrawing_shares_its_first_try_with_the_correct_run():
    correct, wrong = (
        mc.metropolis_hastings(gamma(), mc.RandomWalk(3), 500, rng=0, mistake=m) for m in (None, "redraw")
    )
    first_try = wrong.current + (correct.proposed - correct.current)
    assert (wrong.redrawn == (first_try[..., 0] < 0)).all()
    assert wrong.redrawn.any() and not correct.redrawn.any()
    assert (wrong.proposed > 0).all()


def test_chains_start_spread_out_and_inside_the_support():
    starts = mc.spread_out(mc.catalogue_target("bimodal"), 4, first=1.0)[:, 0]
    assert starts[0] == 1
    assert starts.min() < 0 < 10 < starts.max()
    for key in ("ring", "islands", "funnel"):
        target = mc.catalogue_target(key)
        points = mc.spread_out(target, 6)
        assert len(np.unique(points, axis=0)) == 6
        assert np.isfinite(target.log_density(points)).all()


def test_a_run_converts_to_pandas_and_arviz():
    run = mc.metropolis_hastings(gamma(), mc.RandomWalk(3), 100, n_chains=2, rng=0)
    table = run.to_dataframe(burn_in=10, thin=3)
    second = table[table.chain == 2]
    assert second.step.tolist() == list(range(11, 101, 3))
    assert second.x.tolist() == run.draws[1, 10::3, 0].tolist()
    assert second.lp.to_numpy() == pytest.approx(gamma().log_density(second.x))
    tree = run.to_arviz(burn_in=10)
    assert (tree.posterior["x"].to_numpy() == run.draws[:, 10:, 0]).all()
    assert (tree.sample_stats["accepted"].to_numpy() == run.accepted[:, 10:]).all()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"start": -1}, "density is 0"),
        ({"start": [1, 2, 3], "n_chains": 2}, "one point"),
        ({"n_steps": 10**7, "n_chains": 100}, "fewer steps"),
        ({"proposal": 2.0}, "RandomWalk"),
        ({"proposal": mc.RandomWalk([1, 2])}, "dimension"),
        ({"mistake": "typo"}, "mistake"),
        ({"target": "x"}, "Target"),
        ({"target": mc.Target.from_formula("exp(-x^2)"), "proposal": mc.LogNormalWalk()}, "50% of its mass"),
        ({"proposal": mc.Independence(1, -100), "mistake": "redraw"}, "Nearly every proposal"),
    ],
)
def test_bad_arguments_name_their_cause(arguments, message):
    with pytest.raises(mc.InputError, match=message):
        mc.metropolis_hastings(**{"target": gamma(), **arguments})


@given(st.sampled_from(PROPOSALS), st.floats(), st.floats(), st.sampled_from([-1, 0, 1, 2.5, 50, 1e30]))
def test_any_numbers_give_a_valid_run_or_a_message(proposal, sigma, start, n_steps):
    try:
        run = mc.metropolis_hastings(gamma(), proposal.with_step_size(sigma), n_steps, start, rng=0)
    except mc.InputError:
        return
    assert np.isfinite(gamma().log_density(run.draws)).all()
    assert not np.isnan(run.acceptance_probability).any()


@given(st.sampled_from(PROPOSALS), st.floats(-300, 300))
def test_extreme_step_sizes_keep_the_chain_and_the_exact_rate_valid(proposal, exponent):
    proposal = proposal.with_step_size(10.0**exponent)
    run = mc.metropolis_hastings(gamma(), proposal, 50, rng=0)
    assert np.isfinite(gamma().log_density(run.draws)).all()
    assert 0 <= mc.long_run(gamma(), proposal).acceptance_rate <= 1
