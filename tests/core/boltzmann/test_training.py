import numpy as np
import pytest
from scipy.special import expit

import mcmc_core as mc
from mcmc_core.boltzmann.enumeration import exact_means
from mcmc_core.boltzmann.layers import theta_of, with_on_unit
from mcmc_core.boltzmann.learner import Learner
from mcmc_core.boltzmann.recipe import make_recipe
from mcmc_core.boltzmann.updates import Stretch

MOVIES, BARS = mc.movie_table(), mc.bars_and_stripes()
PLAIN = {"n_epochs": 10_000, "momentum": 0, "n_chains": 30}


def test_defaults_find_one_hidden_unit_for_each_genre():
    n_found = 0
    for seed in range(20):
        rbm = mc.train_rbm(MOVIES, n_hidden=2, n_checkpoints=0, rng=seed).model
        assert rbm.log_likelihood(MOVIES) >= -1.5
        p = rbm.p_hidden(MOVIES)
        leaning = p[:3].mean(axis=0) - p[3:].mean(axis=0)
        n_found += leaning.max() > 0.5 and leaning.min() < -0.5
    assert n_found >= 18


@pytest.mark.filterwarnings("ignore::RuntimeWarning:sklearn")
def test_defaults_beat_scikit_learn_on_held_out_digits():
    from sklearn.neural_network import BernoulliRBM

    rows, held_out = mc.binary_digits().split()
    run = mc.train_rbm(rows, 16, held_out=held_out, n_checkpoints=2, rng=0)
    ours = run.checkpoints[-1].held_out_log_likelihood
    assert ours == pytest.approx(run.model.log_likelihood(held_out))
    assert ours > run.held_out_baseline + 5
    assert run.warning == ""
    for rate in (0.01, 0.03, 0.1):
        peer = BernoulliRBM(16, learning_rate=rate, n_iter=run.recipe.n_epochs, random_state=0).fit(rows.rows)
        theirs = mc.RBM(peer.components_.T, peer.intercept_visible_, peer.intercept_hidden_)
        assert ours > theirs.log_likelihood(held_out)


def test_cd_1_gets_worse_while_its_reconstructions_improve():
    run = mc.train_rbm(BARS, 16, method="cd", rate=0.5, decay=False, rng=0, **PLAIN)
    curve, error = run.curve("log_likelihood"), run.curve("reconstruction_error")
    peak = curve.argmax()
    assert curve[peak] == pytest.approx(-4.9, abs=0.3)
    assert curve[-1] == pytest.approx(-6.7, abs=1.0)
    assert error[-1] < error[peak] / 20
    assert "made the model worse" in run.warning


def test_persistent_cd_wins_at_a_small_decaying_rate():
    pcd, cd = (
        mc.train_rbm(BARS, 16, method=m, rate=0.05, n_checkpoints=0, rng=0, **PLAIN) for m in ("pcd", "cd")
    )
    assert pcd.model.log_likelihood(BARS) == pytest.approx(-3.91, abs=0.25)
    assert cd.model.log_likelihood(BARS) == pytest.approx(-4.87, abs=0.25)


def test_the_exact_method_climbs_without_a_step_back():
    run = mc.train_rbm(MOVIES, 2, method="exact", n_epochs=5000, momentum=0, decay=False, rng=0)
    assert (np.diff(run.curve("log_likelihood")) > 0).all()
    assert run.checkpoints[-1].log_likelihood == pytest.approx(-1.3446, abs=0.005)


@pytest.mark.parametrize("method", ["cd", "growing", "pcd", "exact"])
def test_a_recorded_step_reproduces_the_real_change(method):
    settings = {"n_epochs": 100, "batch_size": 3, "n_chains": 5, "k": 2, "weight_decay": 0.01, "rate": 0.5}
    run = mc.train_rbm(MOVIES, 3, method=method, rng=0, **settings)
    assert [step.update for step in run.steps] == [0, 4, 20, 100]
    for step in run.steps:
        assert step.change == pytest.approx(
            step.rate * (step.positive - step.negative) + step.carried, abs=1e-6
        )
        assert step.positive == pytest.approx(MOVIES.rows[step.batch].T @ step.p_data / 3, abs=1e-6)
        if method != "exact":
            assert step.negative == pytest.approx(step.v[-1].T @ step.p_h[-1] / step.v.shape[1], abs=1e-6)
            assert np.array_equal(step.v[0], MOVIES.rows[step.batch]) == (method != "pcd")
    start, first = run.checkpoints[0].model, run.steps[0]
    assert first.p_data == pytest.approx(start.p_hidden(MOVIES.rows[first.batch]), abs=1e-6)
    if method == "exact":
        gradient = start.gradient(MOVIES.rows[first.batch]).W
        assert first.positive - first.negative == pytest.approx(gradient, abs=1e-6)
        assert first.agreement == pytest.approx(1)
    else:
        assert first.p_v == pytest.approx(expit(start.b + first.h @ start.W.T), abs=1e-6)
        assert [len(step.h) for step in run.steps] == ([1, 1, 1, 5] if method == "growing" else [2] * 4)


def test_the_learners_chains_sample_the_model():
    rng = np.random.default_rng(0)
    W, b, c = rng.normal(size=(5, 3)), rng.normal(size=5), rng.normal(size=3)
    rows = with_on_unit(np.zeros((40_001, 5)))
    learner = Learner(W, b, c, rows, make_recipe(1, 5, 3), rng)
    learner.update(rows, Stretch(np.array([0]), np.array([0, 1]), ks=np.array([30]), rates=np.zeros(1)))
    sampled = learner.v.T @ learner.p_h / len(rows)
    assert sampled == pytest.approx(exact_means(theta_of(W, b, c)), abs=4 * 0.5 / 200)


def test_the_growing_schedule():
    run = mc.train_rbm(MOVIES, 2, method="growing", n_epochs=10, n_checkpoints=0, rng=0)
    assert [run.recipe.k_at(update) for update in range(10)] == [1, 1, 3, 3, 5, 5, 7, 7, 9, 9]


@pytest.mark.parametrize("method", ["cd", "pcd", "exact"])
def test_measuring_does_not_change_the_model(method):
    a, b, other = (
        mc.train_rbm(BARS, 4, method=method, n_epochs=20, batch_size=7, n_checkpoints=n, rng=seed)
        for n, seed in ((0, 1), (9, 1), (0, 2))
    )
    assert np.array_equal(a.model.W, b.model.W)
    assert not np.array_equal(a.model.W, other.model.W)
    assert len({point.particles.shape for point in b.checkpoints}) == 1


def test_a_large_model_gets_an_estimate_with_an_error_bar():
    rows = mc.binary_digits().rows[:200, 20:41]
    last = mc.train_rbm(rows, 21, n_epochs=30, n_checkpoints=1, rng=0).checkpoints[-1]
    assert last.standard_error > 0
    W, b, c = last.model.W, last.model.b, last.model.c  # sum the last hidden unit's two values by hand
    off, on = (mc.RBM(W[:, :-1], b + h * W[:, -1], c[:-1]).log_partition() + h * c[-1] for h in (0, 1))
    log_z = np.logaddexp(off, on)
    assert not last.log_z.disagrees_with(log_z)


def test_progress_sees_the_curves_and_can_stop_training():
    seen = []

    def stop_halfway(share, checkpoints):
        seen.append((share, len(checkpoints)))
        if share > 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        mc.train_rbm(MOVIES, 2, progress=stop_halfway, rng=0)
    assert seen == sorted(seen)
    assert seen[0] == (0, 1)
    assert seen[-1][0] < 0.6


@pytest.mark.parametrize("n_hidden", [20, 21])
def test_a_long_measurement_reports_as_it_goes(n_hidden):
    seen, rows = [], np.random.default_rng(0).random((4, 300)) < 0.5

    def stop_after_the_last_update(share, checkpoints):
        seen.append(len(checkpoints))
        if share == 1:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        mc.train_rbm(rows, n_hidden, n_epochs=1, n_checkpoints=1, progress=stop_after_the_last_update, rng=0)
    assert set(seen) == {1}  # never before the first checkpoint, and before the second is done


def test_a_checkpoint_measures_a_long_table_whole():
    rows = np.random.default_rng(0).random((2_000, 600)) < 0.3
    last = mc.train_rbm(rows, 3, n_epochs=1, n_checkpoints=1, rng=0).checkpoints[-1]
    W, b, c = last.model.W, last.model.b, last.model.c
    assert last.free_energy == pytest.approx(np.mean(-(rows @ b) - np.logaddexp(0, c + rows @ W).sum(axis=1)))
    assert last.reconstruction_error == pytest.approx(
        np.mean((rows - expit(b + expit(c + rows @ W) @ W.T)) ** 2)
    )


def test_a_large_sparse_model_follows_the_same_rule():
    rows = np.random.default_rng(0).random((24, 700)) < 0.1
    run = mc.train_rbm(rows, 70, n_epochs=10, batch_size=12, n_chains=12, n_checkpoints=0, rng=0)
    for step in run.steps:
        positive = rows[step.batch].T @ step.model.p_hidden(rows[step.batch]) / 12
        negative = step.v[-1].T @ step.model.p_hidden(step.v[-1]) / 12
        assert step.change == pytest.approx(step.rate * (positive - negative) + step.carried, abs=1e-6)


def test_divergence_is_a_message():
    with pytest.raises(mc.InputError, match=r"diverged.*Lower the rate"):
        mc.train_rbm(BARS, 8, rate=10, weight_decay=1, rng=0)


def test_overfitting_and_too_little_training_are_named():
    rows, held_out = mc.binary_digits().split(0.98)
    assert "overfitting" in mc.train_rbm(rows, 12, held_out=held_out, n_checkpoints=8, rng=0).warning
    assert "no better than independent" in mc.train_rbm(BARS, 8, n_epochs=5, rng=0).warning
