import itertools

import numpy as np
import pytest

import mcmc_core as mc
from mcmc_core.boltzmann.dbn import LABEL_COPIES

ROWS, HELD_OUT = mc.binary_digits().split()


@pytest.fixture(scope="module", params=[(64, 64), (64, 64, 64)], ids=["two layers", "three layers"])
def training(request):
    # Twice as long a training dreams a little better, but its accuracy varies by 0.03 from seed to seed.
    return mc.train_dbn(ROWS, ROWS.labels, request.param, n_epochs=60, rng=0)


def test_it_reads_digits_that_it_has_not_seen(training):
    assert training.model.accuracy(HELD_OUT, HELD_OUT.labels).value > 0.85


def test_an_outside_classifier_recognises_the_digits_asked_for(training):
    from sklearn.svm import SVC

    asked = np.arange(100) % 10
    dream = training.model.generate(asked, n_chains=100, rng=0)
    assert (dream.label_units.argmax(axis=2) == asked[:, None]).all()
    assert np.mean(SVC().fit(ROWS.rows, ROWS.labels).predict(dream.pictures[:, -1]) == asked) > 0.7
    assert np.mean(dream.nearest(ROWS, ROWS.labels)[0] == asked) > 0.7


def test_a_digit_comes_back_down_like_itself(training):
    trip = training.model.round_trip(HELD_OUT, rng=0)
    assert [layer.shape for layer in trip.up] == [layer.shape for layer in trip.down]
    distances = ((trip.down[0][:, None] - HELD_OUT.rows) ** 2).sum(axis=2)
    assert np.mean(distances.diagonal()[:, None] < distances) > 0.9  # nearer to itself than to other digits


def test_each_layer_learns_in_turn(training):
    for layer, group in itertools.groupby(training.snapshots, lambda snapshot: snapshot.layer):
        first, *_, last = group
        assert last.reconstruction_error < first.reconstruction_error / 2
        assert last.responses.shape == (training.model.rbms[layer].n_hidden, 64)
    favourites = np.argsort(-(ROWS.rows @ training.model.rbms[0].W[:, 0]))[:20]
    bottom = [snapshot for snapshot in training.snapshots if snapshot.layer == 0][-1]
    assert bottom.responses[0] == pytest.approx(ROWS.rows[favourites].mean(axis=0))


@pytest.mark.parametrize("n_lower", [1, 2], ids=["two layers", "three layers"])
def test_generation_samples_the_networks_exact_distribution(n_lower):
    rng = np.random.default_rng(0)
    n_top = 2 + 2 * LABEL_COPIES
    *lower, top = (
        mc.RBM(rng.normal(size=(v, h)), rng.normal(size=v), rng.normal(size=h))
        for v, h in [*[(3, 2), (2, 2)][:n_lower], (n_top, 2)]
    )
    features = np.array(list(itertools.product((0, 1), repeat=2)))
    weights = np.exp(-top.free_energy(np.hstack([features, np.tile([0, 1], (4, LABEL_COPIES))])))
    for middle in lower[1:]:
        p = middle.p_visible(features)[:, None]
        weights = weights @ np.where(features == 1, p, 1 - p).prod(axis=2)
    exact = weights @ lower[0].p_visible(features) / weights.sum()
    dream = mc.DBN((*lower, top), 2).generate(1, 2000, n_chains=4, rng=0)
    for pixel in range(3):
        assert mc.diagnose(dream.pictures[:, 10:, pixel], exact[pixel]).status == "trusted"
