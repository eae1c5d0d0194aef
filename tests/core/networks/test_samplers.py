import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mcmc_core as mc
from mcmc_core.networks.conditional import conditional

YES_NO = ["yes", "no"]
SYMPTOMS = {"xray": "yes", "dysp": "yes"}
seeds = st.integers(0, 10**6)


def worst_error(run, exact):
    """The furthest that any marginal lies from the truth, in its own standard errors."""
    return np.max([e.errors_from(exact[n][s]) for n, row in run.estimates.items() for s, e in row.items()])


@pytest.mark.parametrize("method", ["rejection", "weighting", "gibbs"])
@pytest.mark.parametrize(
    ("name", "evidence"),
    [
        ("sprinkler", {}),
        ("sprinkler", {"wet grass": "yes"}),
        ("asia", SYMPTOMS),
        ("burglary", {"John calls": "yes"}),
    ],
)
def test_every_method_agrees_with_the_exact_posterior(name, evidence, method):
    net = mc.preset_network(name)
    run = mc.sample_network(net, evidence, method, 20_000, rng=0)
    assert run.trusted
    assert run.ess > 900
    assert worst_error(run, net.exact(evidence)) < 4


@pytest.mark.parametrize("method", ["rejection", "weighting", "gibbs"])
def test_the_standard_errors_are_the_true_spread(method):
    net, evidence = mc.preset_network("sprinkler"), {"wet grass": "yes"}
    runs = [mc.sample_network(net, evidence, method, 2_000, seed) for seed in range(150)]
    z = [run.estimates["rain"]["yes"].errors_from(0.7079276773) for run in runs]
    assert 0.8 < math.sqrt(np.mean(np.square(z))) < 1.2


@given(seed=seeds)
def test_forward_records_reproduce_each_draw_and_weight(random_network, seed):
    net, evidence = random_network(seed, zeros=0.3)
    run = mc.sample_network(net, evidence, "weighting", 20, seed)
    for x, u, log_weight in zip(run.draws, run.u, run.log_weights, strict=True):
        weight = 1.0
        for i in range(len(net)):
            row = net.tables[i][tuple(x[list(net.parents[i])])]
            if i in run.observed:
                assert x[i] == run.observed[i]
                weight *= row[x[i]]
            else:
                assert row[: x[i]].sum() <= u[i] < row[: x[i] + 1].sum()
        assert math.exp(log_weight) == pytest.approx(weight)


@given(seed=seeds, zeros=st.sampled_from([0, 0.4]), block_ties=st.booleans())
def test_each_gibbs_draw_has_the_chance_that_the_joint_gives_it(
    random_network, enumerate_joint, seed, zeros, block_ties
):
    net, evidence = random_network(seed, zeros=zeros, sharpness=0.5, n_observed=1)
    joint = enumerate_joint(net, evidence)
    run = mc.sample_network(net, evidence, n_samples=20, rng=seed, block_ties=block_ties)
    x, stretches = run.starts[1].copy(), run.stretches(6, chain=1)
    assert joint[tuple(x)] > 0
    for after, u, stretch in zip(run.draws[1], run.u[1], stretches, strict=True):
        for block in map(list, run.blocking.blocks):
            x[block] = after[block]
            total = joint[tuple(slice(None) if i in block else x[i] for i in range(len(x)))].sum()
            low, high = stretch[block].T
            assert np.prod(high - low) == pytest.approx(joint[tuple(x)] / total)
            working = conditional(net, block, x)
            assert not working.is_complete or working.probabilities[working.present] == pytest.approx(
                np.prod(high - low)
            )
            assert ((low <= u[block]) & (u[block] < high)).all()


def test_default_gibbs_is_right_on_asia_from_every_seed():
    net = mc.preset_network("asia")
    for seed in range(40):
        run = mc.sample_network(net, SYMPTOMS, rng=seed)
        assert run.trusted
        assert run.marginals["lung"]["yes"] == pytest.approx(0.6212528, abs=0.025)
    assert ["tub", "lung", "either"] in run.blocks


def test_the_lectures_network_needs_no_block():
    net = mc.preset_network("sprinkler")
    for evidence in ({}, {"wet grass": "yes"}):
        assert {len(block) for block in mc.sample_network(net, evidence, n_samples=4).blocks} == {1}


@pytest.mark.parametrize("n_chains", [1, 4])
def test_single_site_updates_on_asia_give_0_or_085_and_no_estimate(n_chains):
    net = mc.preset_network("asia")
    for seed in range(5):
        run = mc.sample_network(
            net, SYMPTOMS, n_samples=50_000, rng=seed, n_chains=n_chains, block_ties=False
        )
        for has_lung in run.indicator(net.number("lung"), 0):
            assert not has_lung.any() or abs(has_lung.mean() - 0.8525201) < 4 * mc.mcse(has_lung) < 0.12
        assert "has not mixed" in run.verdict.sentence
        assert "tub, lung and either" in run.verdict.sentence
        assert math.isnan(run.marginals["lung"]["yes"])
        assert math.isnan(run.diagnosis("lung", "yes").estimate.value)


@pytest.mark.parametrize("method", ["weighting", "gibbs"])
def test_alarm_is_within_five_standard_errors_and_trusted(alarm, method):
    net, evidence = alarm
    for seed in range(4):
        run = mc.sample_network(net, evidence, method, rng=seed)
        assert run.trusted
        assert worst_error(run, net.exact(evidence)) < 5


def test_single_site_updates_on_alarm_are_right_or_flagged(alarm):
    net, evidence = alarm
    for seed in range(4):
        run = mc.sample_network(net, evidence, rng=seed, block_ties=False)
        assert not run.trusted or worst_error(run, net.exact(evidence)) < 5


def hard_networks():
    """Networks on which one node at a time hardly ever crosses between the two likely explanations."""
    rare = mc.Node("a", YES_NO, [], [1e-5, 1 - 1e-5])
    sign = mc.Node("seen", YES_NO, ["b"], [[1, 0], [1e-5, 1 - 1e-5]])
    for name, table in [
        ("near copy", [[1 - 1e-7, 1e-7], [1e-9, 1 - 1e-9]]),
        ("one zero", [[0.7, 0.3], [0, 1]]),
    ]:
        yield pytest.param([rare, mc.Node("b", YES_NO, ["a"], table), sign], {"seen": "yes"}, id=name)
    children = [mc.Node(f"c{i}", YES_NO, ["a"], [[0.85, 0.15], [0.15, 0.85]]) for i in range(40)]
    yield pytest.param([mc.Node("a", YES_NO, [], [0.3, 0.7]), *children], {}, id="many children")
    coins = [mc.Node(name, YES_NO, [], [0.4, 0.6]) for name in "ab"]
    at_most = [mc.Node(x + y, YES_NO, [x, y], [[1, 0], [0, 1], [1, 0], [1, 0]]) for x, y in ("ab", "ba")]
    yield pytest.param(coins + at_most, {"ab": "yes", "ba": "yes"}, id="two harmless zeros")


@pytest.mark.parametrize(("nodes", "evidence"), list(hard_networks()))
def test_blocks_cure_what_single_site_updates_are_flagged_for(nodes, evidence):
    net = mc.BayesNet(nodes)
    run = mc.sample_network(net, evidence, rng=0)
    assert run.trusted
    assert worst_error(run, net.exact(evidence)) < 4
    assert not mc.sample_network(net, evidence, rng=0, block_ties=False).has_estimates


@settings(max_examples=25)
@given(seed=seeds, zeros=st.sampled_from([0, 0.5]))
def test_default_gibbs_is_right_on_sharp_random_networks(random_network, seed, zeros):
    net, evidence = random_network(seed, n_nodes=14, zeros=zeros, sharpness=0.2, n_observed=3)
    run = mc.sample_network(net, evidence, n_samples=4_000, rng=seed)
    assert run.trusted
    assert worst_error(run, net.exact(evidence)) < 5


def test_ties_too_wide_to_block_are_flagged(grid_network):
    run = mc.sample_network(grid_network(16, (1, 0.5, 0)), n_samples=400, rng=0)
    assert run.blocking.unproven
    assert not run.trusted


def test_weighting_is_flagged_when_it_never_draws_the_true_cause():
    cause = mc.Node("cause", YES_NO, [], [1e-7, 1 - 1e-7])
    net = mc.BayesNet([cause, mc.Node("sign", YES_NO, ["cause"], [[1, 0], [1e-9, 1 - 1e-9]])])
    run = mc.sample_network(net, {"sign": "yes"}, "weighting", rng=0)
    assert run.ess == pytest.approx(10_000)
    assert not run.trusted


def test_gibbs_starts_where_no_forward_sample_fits_the_evidence():
    nodes = [mc.Node("all0", YES_NO, [], [0.5, 0.5])]
    for i in range(1, 40):
        nodes.append(mc.Node(f"coin{i}", YES_NO, [], [0.5, 0.5]))
        nodes.append(mc.Node(f"all{i}", YES_NO, [f"all{i - 1}", f"coin{i}"], [[1, 0]] + [[0, 1]] * 3))
    net = mc.BayesNet(nodes)
    assert mc.sample_network(net, {"all39": "yes"}, n_samples=400, rng=0).marginals["coin3"]["yes"] == 1
    rejection = mc.sample_network(net, {"all39": "yes"}, "rejection", 400, rng=0)
    assert "none of the 400 samples" in rejection.verdict.sentence
    assert math.isnan(rejection.marginals["coin3"]["yes"])


@pytest.mark.parametrize("method", ["ancestral", "weighting", "gibbs"])
def test_a_state_that_was_never_seen_has_an_error_bar(method):
    net = mc.preset_network("sprinkler").with_tables({"cloudy": [1e-7, 1 - 1e-7]})
    estimate = mc.sample_network(net, None, method, 1_000, rng=0).estimates["cloudy"]["yes"]
    assert estimate.value == 0
    assert 1e-3 < estimate.standard_error < 0.02


@pytest.mark.parametrize("method", ["rejection", "weighting", "gibbs"])
def test_a_longer_run_begins_like_a_shorter_one(method):
    short, long = (
        mc.sample_network(mc.preset_network("asia"), SYMPTOMS, method, n, rng=1).draws for n in (40, 400)
    )
    np.testing.assert_array_equal(short, long[..., : short.shape[-2], :])


def test_the_verdict_notices_a_wrong_answer():
    net = mc.preset_network("sprinkler")
    run = mc.sample_network(net, {"wet grass": "yes"}, rng=0)
    assert run.verdict_against(net.exact({"wet grass": "yes"})).trusted
    assert run.verdict_against(net.exact()).status == "disagrees"


def test_errors_fall_as_one_over_root_n_except_for_the_mistake():
    curves = mc.error_curves(
        mc.preset_network("asia"), SYMPTOMS, 10_000, n_repeats=10, rng=0, single_site=True
    )
    at_1000 = curves.n_samples.tolist().index(1_000)
    fall = {method: errors[at_1000] / errors[-1] for method, errors in curves.errors.items()}
    assert fall.pop("single-site") < 1.3
    assert fall == pytest.approx(dict.fromkeys(["rejection", "weighting", "gibbs"], math.sqrt(10)), rel=0.4)


def test_ancestral_sampling_refuses_evidence_and_huge_runs_are_refused():
    net = mc.preset_network("asia")
    with pytest.raises(mc.InputError, match="cannot use evidence"):
        mc.sample_network(net, SYMPTOMS, "ancestral")
    with pytest.raises(mc.InputError, match="at most 2,500,000"):
        mc.sample_network(net, n_samples=10**7)


def test_running_shares_are_those_of_the_first_samples():
    run = mc.sample_network(mc.preset_network("asia"), {"xray": "yes"}, "weighting", 300, rng=0)
    node, counts = run.net.number("smoke"), [300, 1, 17, 17]
    shares = [np.average(run.samples[:n, node], weights=run.weights[:n]) for n in counts]
    assert run.running(node, np.array(counts))[:, 1] == pytest.approx(shares)
    assert np.isnan(run.running(node, np.array([0]))).all()
