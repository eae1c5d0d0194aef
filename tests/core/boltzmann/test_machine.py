import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

import mcmc_core as mc

PAIR = mc.BoltzmannMachine([[0, 4], [4, 0]], [-2, -2])


def random_machine(n, seed):
    rng = np.random.default_rng(seed)
    W = np.triu(rng.normal(size=(n, n)), 1)
    return mc.BoltzmannMachine(W + W.T, rng.normal(size=n))


machines = st.builds(random_machine, st.integers(2, 5), st.integers(0, 99))
temperatures = st.sampled_from([0.5, 1.0, 3.0])


def test_two_units_count_their_link_once():
    assert PAIR.distribution() == pytest.approx([0.440398539, 0.05960146101, 0.05960146101, 0.440398539])
    assert PAIR.log_partition() == pytest.approx(np.log(2 + 2 * np.exp(-2)))
    assert PAIR.synchronous_distribution() == pytest.approx([0.25] * 4)
    assert PAIR.mean_energy() == pytest.approx(4 * 0.05960146101)
    assert PAIR.marginals(clamped={0: 1}) == pytest.approx([1, expit(2)])


@given(machines, temperatures)
def test_each_conditional_is_a_ratio_of_the_joint(machine, T):
    p = machine.distribution(T).reshape((2,) * machine.n_units)
    for x in itertools.product((0, 1), repeat=machine.n_units):
        for i in range(machine.n_units):
            off, on = (p[(*x[:i], value, *x[i + 1 :])] for value in (0, 1))
            assert machine.p_on(x, T)[i] == pytest.approx(on / (on + off))


@given(machines, temperatures, st.sampled_from([{}, {0: 1}, {1: 0}]))
def test_the_synchronous_law_is_stationary_under_the_synchronous_kernel(machine, T, clamped):
    p_on = machine.p_on(machine.states, T)
    for unit, value in clamped.items():
        p_on[:, unit] = value
    kernel = np.where(machine.states[None], p_on[:, None], 1 - p_on[:, None]).prod(axis=2)
    law = machine.synchronous_distribution(T, clamped)
    assert law @ kernel == pytest.approx(law)


@given(machines, st.sampled_from([{}, {0: 1}]))
def test_the_record_reproduces_every_decision(machine, clamped):
    run = mc.boltzmann_gibbs(machine, 20, temperature=3, cool_to=0.5, clamped=clamped, rng=0)
    assert run.temperatures[[0, -1]] == pytest.approx([3, 0.5])
    after = run.states_by_update(2)
    before = np.vstack([run.starts[2], after[:-1]])
    steps, turns = np.arange(len(after)), np.tile(run.free, 20)
    assert run.inputs[2].ravel() == pytest.approx((before @ machine.W + machine.theta)[steps, turns])
    assert run.p_on == pytest.approx(expit(run.inputs / run.temperatures[:, None]))
    assert np.array_equal(after[steps, turns], (run.u < run.p_on)[2].ravel())


@pytest.mark.parametrize("clamped", [{}, {1: 1, 3: 0}])
def test_gibbs_finds_the_exact_distribution_and_the_mistake_does_not(clamped):
    W = 2.0 * (np.eye(5, k=2) + np.eye(5, k=-2) - np.eye(5, k=1) - np.eye(5, k=-1))
    machine = mc.BoltzmannMachine(W, [0.3, -0.2, 0.1, 0.5, 0] - W.sum(axis=1) / 2)
    right, wrong = (
        mc.boltzmann_gibbs(machine, 20_000, temperature=1.2, clamped=clamped, synchronous=s, rng=0)
        for s in (False, True)
    )
    assert right.distance(10) < 0.01 < 0.05 < wrong.distance(10)
    assert wrong.frequencies(10) == pytest.approx(machine.synchronous_distribution(1.2, clamped), abs=0.007)
    assert mc.judge(right.diagnoses(10)).trusted
    assert mc.judge(wrong.diagnoses(10)).status == "disagrees"


@given(machines, temperatures, st.sampled_from([{}, {0: 1}]))
def test_many_exact_sweeps_lead_to_the_boltzmann_distribution(machine, T, clamped):
    assert machine.distribution_after([2 * T] * 300, clamped) == pytest.approx(
        machine.distribution(2 * T, clamped)
    )


def test_a_short_cooling_ends_where_the_exact_sweeps_say():
    machine = random_machine(4, seed=1)
    runs = [
        mc.boltzmann_gibbs(machine, 2, temperature=3, cool_to=0.2, n_chains=200, rng=seed)
        for seed in range(20)
    ]
    exact = machine.distribution_after([3, 0.2])
    assert np.mean([run.frequencies(1) for run in runs], axis=0) == pytest.approx(
        exact, abs=4 * 0.5 / 4000**0.5
    )
    assert np.abs(exact - machine.distribution(0.2)).max() > 0.1


def test_a_longer_run_begins_like_a_shorter_one():
    short, long = (mc.boltzmann_gibbs(PAIR, n, n_chains=c, rng=5) for n, c in ((30, 2), (60, 3)))
    assert np.array_equal(short.draws, long.draws[:2, :30])


def test_cooling_recalls_a_stored_pattern_from_a_cue():
    patterns = mc.letter_patterns()
    machine = mc.BoltzmannMachine.storing(patterns)
    for pattern in patterns.rows:
        cue = {i: int(pattern[i]) for i in range(6)}
        assert machine.ground_states(cue).tolist() == [pattern.tolist()]
        run = mc.boltzmann_gibbs(machine, 60, temperature=10, cool_to=0.2, clamped=cue, n_chains=50, rng=0)
        assert run.ground_state_share().value > 0.9


def test_the_difference_of_statistics_is_the_gradient():
    run = mc.train_boltzmann(mc.xor_table(), 2, n_epochs=20, rng=0)
    rows = [int("".join(f"{bit:.0f}" for bit in row), 2) for row in mc.xor_table().rows]

    def log_likelihood(parameters):
        machine = mc.BoltzmannMachine(parameters - np.diag(parameters.diagonal()), parameters.diagonal())
        return np.log(machine.distribution().reshape(8, 4).sum(axis=1)[rows]).mean()

    at = run.parameters[-1]
    assert run.log_likelihood[-1] == pytest.approx(log_likelihood(at))
    for i, j in itertools.combinations_with_replacement(range(5), 2):
        nudge = np.zeros((5, 5))
        nudge[i, j] = nudge[j, i] = 1e-5
        slope = (log_likelihood(at + nudge) - log_likelihood(at - nudge)) / 2e-5
        assert (run.data_statistics - run.model_statistics)[-1, i, j] == pytest.approx(slope, abs=1e-7)


@pytest.mark.parametrize("sampled", [False, True])
def test_xor_needs_hidden_units(sampled):
    without, with_hidden = (mc.train_boltzmann(mc.xor_table(), n, sampled=sampled, rng=0) for n in (0, 3))
    assert without.log_likelihood[-1] == pytest.approx(-np.log(8), abs=0.01)
    assert with_hidden.upper_bound == pytest.approx(-np.log(4))
    assert with_hidden.log_likelihood[-1] > -1.6
    assert with_hidden.model_distribution == pytest.approx(with_hidden.data_distribution, abs=0.08)


def test_the_statistics_meet():
    run = mc.train_boltzmann(mc.movie_table(), rng=0)
    assert run.largest_gap[-1] < 0.002 < 0.2 < run.largest_gap[0]
