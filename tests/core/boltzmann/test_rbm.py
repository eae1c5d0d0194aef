"""The RBM's formulas against brute force over both layers, and against independent reference values."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit, logsumexp

import mcmc_core as mc

MOVIES = mc.movie_table()


def states(n):
    return np.array(list(itertools.product((0.0, 1.0), repeat=n)))


def random_rbm(n_visible, n_hidden, scale=1.0, seed=0):
    rng = np.random.default_rng(seed)
    return mc.RBM(*(rng.uniform(-scale, scale, s) for s in ((n_visible, n_hidden), n_visible, n_hidden)))


def log_joint(rbm):
    v, h = states(rbm.n_visible), states(rbm.n_hidden)
    return v @ rbm.W @ h.T + (v @ rbm.b)[:, None] + h @ rbm.c


small_rbms = st.builds(
    random_rbm,
    st.integers(1, 7),
    st.integers(1, 7),
    st.sampled_from([0.1, 2, 50, 500, 9999]),
    st.integers(0, 99),
)


@given(small_rbms)
def test_free_energy_log_z_and_gradient_match_brute_force_at_any_scale(rbm):
    table, v, h = log_joint(rbm), states(rbm.n_visible), states(rbm.n_hidden)
    assert rbm.log_partition() == pytest.approx(logsumexp(table), rel=1e-12)
    assert -rbm.free_energy(v) == pytest.approx(logsumexp(table, axis=1), rel=1e-12, abs=1e-9)
    assert -rbm.energy(v, h[-1]) == pytest.approx(table[:, -1], abs=1e-9)
    joint = np.exp(table - logsumexp(table))
    positive = np.outer(v[-1], expit(rbm.c + v[-1] @ rbm.W))
    assert pytest.approx(positive - v.T @ joint @ h, abs=1e-9) == rbm.gradient(v[-1]).W


@pytest.mark.parametrize(
    ("shape", "scale"), [((30, 12), 1), ((12, 30), 50), ((2500, 9), 0.01), ((20, 11), 900)]
)
def test_log_z_with_a_split_layer(shape, scale):
    rbm = random_rbm(*shape, scale)
    W, b, c = (rbm.W, rbm.b, rbm.c) if shape[0] > shape[1] else (rbm.W.T, rbm.c, rbm.b)
    h = states(len(c))
    expected = logsumexp(h @ c + np.logaddexp(0, b + h @ W.T).sum(axis=1))
    assert rbm.log_partition() == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize("weight", [50, -50])
def test_twenty_hidden_units_with_weights_of_50_match_the_closed_form(weight):
    from scipy.special import comb

    rbm = mc.RBM(np.full((64, 20), weight), np.zeros(64), np.zeros(20))
    on = np.arange(21)
    assert rbm.log_partition() == pytest.approx(logsumexp(64 * np.logaddexp(0, weight * on), b=comb(20, on)))
    assert rbm.free_energy(np.ones(64)) == pytest.approx(-20 * np.logaddexp(0, 64 * weight))


def test_conditionals_are_ratios_of_the_joint():
    rbm = random_rbm(4, 3, 2)
    joint, v, h = np.exp(log_joint(rbm)), states(4), states(3)
    assert rbm.p_hidden(v) == pytest.approx(joint @ h / joint.sum(axis=1)[:, None])
    assert rbm.p_visible(h) == pytest.approx(joint.T @ v / joint.sum(axis=0)[:, None])


@pytest.mark.parametrize("shape", [(12, 10), (4, 6)])
def test_the_exact_gradient_matches_finite_differences(shape):
    rbm = random_rbm(*shape)
    rows = np.random.default_rng(1).random((9, shape[0])) < 0.4
    parameters = {"W": rbm.W, "b": rbm.b, "c": rbm.c}
    for name, value in parameters.items():
        for index in np.ndindex(value.shape):
            nudge = np.zeros(value.shape)
            nudge[index] = 1e-5
            above, below = (
                mc.RBM(**parameters | {name: value + s * nudge}).log_likelihood(rows) for s in (1, -1)
            )
            assert getattr(rbm.gradient(rows), name)[index] == pytest.approx((above - below) / 2e-5, abs=1e-7)


def test_the_lectures_weights_and_the_yardsticks():
    printed = mc.lecture_movie_rbm()
    assert printed.log_likelihood(MOVIES) == pytest.approx(-1.552024301)
    assert printed.log_partition() == pytest.approx(16.19477664)
    assert mc.RBM(printed.W, np.zeros(6), np.zeros(2)).log_likelihood(MOVIES) == pytest.approx(-1.86963579)
    assert mc.best_log_likelihood(MOVIES) == pytest.approx(-1.329661349)
    assert mc.independent_log_likelihood(MOVIES) == pytest.approx(-2.659322698)
    assert mc.best_log_likelihood(mc.bars_and_stripes()) == pytest.approx(-np.log(30))
    assert mc.independent_log_likelihood(mc.bars_and_stripes()) == pytest.approx(-16 * np.log(2))
    assert mc.independent_log_likelihood([[0], [0]], held_out=[[1]]) == pytest.approx(np.log(0.25))


def test_the_movie_reference(reference):
    known = reference["movie_rbm"]["printed_W"]
    assert MOVIES.rows.tolist() == reference["movie_rbm"]["inputs"]["X"]
    assert np.exp(mc.lecture_movie_rbm().log_probability(MOVIES)) == pytest.approx(
        known["p_rows_source_biases"]
    )
    rbm = mc.RBM(known["W_6x2"], np.zeros(6), np.zeros(2))
    assert rbm.p_hidden(MOVIES) == pytest.approx(np.array(known["p_h_given_rows_zero_bias"]))
    for name, expected in known["exact_gradient_zero_bias"].items():
        assert getattr(rbm.gradient(MOVIES), name) == pytest.approx(np.array(expected))


@pytest.mark.parametrize(
    ("data", "n_hidden"), [(mc.binary_digits, 16), (mc.binary_digits, 20), (mc.bars_and_stripes, 18)]
)
def test_annealing_comes_within_a_tenth_of_a_nat_on_trained_models(data, n_hidden):
    rbm = mc.train_rbm(data(), n_hidden, n_checkpoints=0, rng=0).model
    estimate = rbm.ais_log_partition(rng=0)
    assert estimate.value == pytest.approx(rbm.log_partition(), abs=0.1)
    assert estimate.is_reliable
    assert not estimate.disagrees_with(rbm.log_partition())


def test_annealings_error_bar_is_the_spread_of_its_estimates():
    rbm = random_rbm(10, 8, 1.5)
    rows = np.zeros((1, 10))
    runs = [rbm.ais_log_partition(n_temperatures=30, rows=rows, rng=seed) for seed in range(100)]
    scores = np.array([(run.value - rbm.log_partition()) / run.standard_error for run in runs])
    assert abs(scores.mean()) < 0.4
    assert 0.75 < scores.std() < 1.3
    assert not random_rbm(30, 30, 5).ais_log_partition(n_temperatures=3, rng=0).is_reliable


def test_clamped_block_gibbs_samples_the_exact_conditional():
    rbm, v = random_rbm(6, 4, 2), states(6)
    given_row, clamped = np.array([1, 0, 1, 1, 1, 1]), np.array([1, 1, 0, 0, 0, 0])
    joint = np.exp(log_joint(rbm)) * (v[:, :2] == [1, 0]).all(axis=1)[:, None]
    joint /= joint.sum()
    p_v, p_h = mc.exact_marginals(rbm, given_row, clamped)
    assert p_v == pytest.approx(joint.sum(axis=1) @ v)
    assert p_h == pytest.approx(joint.sum(axis=0) @ states(4))

    run = mc.block_gibbs_sample(rbm, 3000, start=given_row, clamped=clamped, rng=0)
    assert (run.v[..., :2] == [1, 0]).all()
    assert run.p_h[:, 1:].reshape(-1, 4) == pytest.approx(rbm.p_hidden(run.v[:, :-1].reshape(-1, 6)))
    for i in range(2, 6):
        found = mc.diagnose(run.v[..., i], p_v[i])
        assert found.ess > 2000
        assert not found.disagrees
    assert run.running_means()[0][-1, 3] == pytest.approx(run.diagnose_unit(3, "v").estimate.value)
    assert run.running_means()[1][-1] == pytest.approx(p_h, abs=0.02)
    assert run.diagnose_units_on().exact == pytest.approx(p_v.sum())
    assert mc.exact_marginals(random_rbm(21, 21)) is None


def test_a_dream_is_a_training_row_as_often_as_it_should_be():
    rbm, rows = random_rbm(4, 3), [[0, 1, 1, 0], [1, 1, 1, 1], [0, 1, 1, 0]]
    found = mc.block_gibbs_sample(rbm, 2000, rng=0).diagnose_matches(rows)
    p = np.exp(log_joint(rbm)).sum(axis=1)
    assert found.exact == pytest.approx((p[0b0110] + p[0b1111]) / p.sum())
    assert found.status == "trusted"


def test_experts_multiply_to_the_conditional():
    rbm = random_rbm(5, 4, 2)
    experts, products = mc.product_of_experts(rbm, [1, 0, 1, 1])
    on, off = experts.prod(axis=0), (1 - experts).prod(axis=0)
    assert products[-1] == pytest.approx(on / (on + off))
    assert products[-1] == pytest.approx(rbm.p_visible([1, 0, 1, 1]))
