"""The energy, the conditionals, the exact sums and the samplers, against enumeration."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.special import expit, logsumexp, softmax

import mcmc_core as mc
from mcmc_core.lattice.scans import SCANS

TINY = [[1, 1, -1], [1, -1, -1], [1, 1, 1]]
ETA = np.log(3)
TINY_ANSWERS = {
    0.0: (13.22408475, [0.9779827082, 0.6889962614, 0.9206569752], -11.89028602),
    0.2: (14.4054361, [0.9919939377, 0.8463792412, 0.9650032762], -13.49583687),
}


@st.composite
def models(draw, max_height=3, max_width=4):
    shape = draw(st.integers(1, max_height)), draw(st.integers(1, max_width))
    y = draw(arrays(int, shape, elements=st.sampled_from([-1, 1, 0]), fill=st.nothing()))
    beta, eta, h = draw(st.floats(0, 3)), draw(st.floats(-3, 3)), draw(st.floats(-2, 2))
    return mc.IsingMRF(np.where(y == 0, 1, y), beta, eta, h, erased=y == 0)


@pytest.mark.parametrize("h", TINY_ANSWERS)
def test_the_tiny_lattice_has_its_known_answers(h):
    log_z, diagonal, least_energy = TINY_ANSWERS[h]
    model = mc.IsingMRF(TINY, 0.7, ETA, h)
    assert model.exact().log_z == pytest.approx(log_z)
    assert np.diag(model.exact().p_plus) == pytest.approx(diagonal)
    assert model.graph_cut().energy == pytest.approx(least_energy)


@given(models())
def test_exact_answers_match_enumeration(enumerate_model, model):
    pictures, energies = enumerate_model(model)
    p_plus = np.tensordot(softmax(-energies), pictures > 0, 1)
    assert model.exact().log_z == pytest.approx(logsumexp(-energies))
    assert model.exact().p_plus == pytest.approx(p_plus)
    assert model.exact_bounds((model.shape[0] - 1, 0)) == pytest.approx((p_plus[-1, 0],) * 2)
    assert model.graph_cut().energy == pytest.approx(energies.min())
    assert model.energy(pictures[len(pictures) // 3]) == pytest.approx(energies[len(pictures) // 3])


@given(models(), st.integers(0, 1000))
def test_each_conditional_is_a_ratio_of_joints(model, seed):
    x = np.random.default_rng(seed).choice([-1, 1], model.shape)
    for pixel in np.ndindex(model.shape):
        dark, light = x.copy(), x.copy()
        dark[pixel], light[pixel] = 1, -1
        assert model.conditional(x)[pixel] == pytest.approx(expit(model.energy(light) - model.energy(dark)))


@pytest.mark.parametrize("shape", [(13, 22), (22, 13)])
def test_the_bounds_hold_the_exact_answer_and_are_narrow(shape):
    noisy = mc.flip_pixels(mc.builtin_picture("ring", 22)[: shape[0], : shape[1]], 0.2, rng=0)
    model = mc.IsingMRF(noisy, 0.5, 0.7, 0.1)
    exact = model.exact().p_plus
    for pixel in [(0, 0), (6, 6), (12, 12), (3, 11), (shape[0] - 1, shape[1] - 1)]:
        low, high = model.exact_bounds(pixel)
        assert low <= exact[pixel] <= high
        assert 0 < high - low < 0.05


@pytest.mark.parametrize("scan", SCANS)
def test_gibbs_visits_each_picture_as_often_as_it_should(enumerate_model, scan):
    erased = np.array([[False, False, False], [False, True, False]])
    model = mc.IsingMRF([[1, -1, 1], [-1, 1, -1]], 0.3, 0.4, 0.1, erased=erased)
    run = model.gibbs(20_000, burn_in=100, scan=scan, rng=0)
    visited = run.frames[101:, 0] >> 2
    for picture, exact in enumerate(softmax(-enumerate_model(model)[1])):
        if exact > 0.002:
            assert not mc.chain_mean(1.0 * (visited == picture)).disagrees_with(exact)
    assert mc.ess(run.energy[101:]) > 4_000
    assert run.p_plus == pytest.approx(model.exact().p_plus, abs=0.03)


def test_annealing_at_one_temperature_samples_the_tempered_posterior():
    run = mc.IsingMRF(TINY, 0.7, ETA).anneal(5_000, hottest=2, coldest=2, watch=(1, 1), rng=0)
    estimate = mc.chain_mean(1.0 * (run.watched.value > 0))
    assert not estimate.disagrees_with(mc.IsingMRF(TINY, 0.35, ETA / 2).exact().p_plus[1, 1])
    assert estimate.disagrees_with(TINY_ANSWERS[0.0][1][1])


@given(models(7, 9), st.sampled_from(SCANS), st.integers(0, 1000))
def test_the_recorded_numbers_reproduce_each_decision(model, scan, seed):
    watch = np.unravel_index(seed % model.observed.size, model.shape)
    run = model.anneal(8, coldest=0.5, scan=scan, watch=watch, rng=seed)
    seen, weights = run.watched, model.weights
    field = weights.h + weights.beta * seen.neighbours.sum(axis=1) + weights.eta * model.observed[watch]
    assert seen.p_plus == pytest.approx(expit(2 * field / run.temperature), abs=1e-9)
    before = [run.image(t)[watch] for t in range(8)]
    assert np.array_equal(seen.value, np.where(seen.visited, np.where(seen.u < seen.p_plus, 1, -1), before))
    assert run.energy == pytest.approx([model.energy(run.image(t)) for t in range(9)])


@given(models(6, 7), st.sampled_from(["raster", "checkerboard"]), st.integers(0, 1000))
def test_a_pixel_sees_new_values_from_the_pixels_before_it(model, scan, seed):
    i, j = np.unravel_index(seed % model.observed.size, model.shape)
    run = model.gibbs(3, scan=scan, start="random", watch=(i, j), rng=seed)
    is_new = [True, True, False, False] if scan == "raster" else [(i + j) % 2 == 1] * 4
    around = ([i, i + 1, i + 1, i + 2], [j + 1, j, j + 2, j + 1])
    for t in range(3):
        old, new = np.pad(run.image(t), 1)[around], np.pad(run.image(t + 1), 1)[around]
        assert np.array_equal(run.watched.neighbours[t], np.where(is_new, new, old))


def test_a_random_scan_misses_a_pixel_in_one_sweep_out_of_e():
    run = mc.IsingMRF(np.ones((9, 7))).gibbs(2_000, scan="random", rng=0)
    assert 1 - run.watched.visited.mean() == pytest.approx((1 - 1 / 63) ** 63, abs=0.043)


@pytest.mark.parametrize("scan", SCANS)
def test_a_longer_run_begins_like_a_shorter_one_whichever_pixel_is_watched(scan):
    model = mc.IsingMRF(TINY, 0.3, 0.3)
    short, long = model.gibbs(10, scan=scan, rng=3), model.gibbs(30, scan=scan, watch=(0, 2), rng=3)
    assert np.array_equal(short.frames, long.frames[:11])
    assert not np.array_equal(short.frames, model.gibbs(10, scan=scan, rng=4).frames)


@pytest.mark.parametrize("n_sweeps", [1, 12, 137, 138, 300])
def test_the_summaries_agree_with_the_frames(n_sweeps):
    clean = mc.builtin_picture("ring", 13)[:11]
    burn_in = min(10, n_sweeps - 1)
    run = mc.IsingMRF(mc.flip_pixels(clean, 0.2, 0), 0.5, 0.7).gibbs(n_sweeps, burn_in=burn_in, rng=0)
    pictures = np.array([run.image(t) for t in range(n_sweeps + 1)])
    assert run.p_plus == pytest.approx((pictures[burn_in + 1 :] > 0).mean(axis=0))
    assert run.errors(clean) == pytest.approx((pictures != clean).mean(axis=(1, 2)))
    assert run.magnetisation == pytest.approx(pictures.mean(axis=(1, 2)))
    assert run.vote_errors(clean)[-1] == mc.pixel_error(run.estimate, clean)
    running = dict(run.running_p_plus(every=7))
    assert np.array_equal(running[burn_in + 1], pictures[burn_in + 1] > 0)
    assert np.array_equal(running[n_sweeps], run.p_plus)
