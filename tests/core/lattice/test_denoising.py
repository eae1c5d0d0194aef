"""Whole pictures: published accuracies, PyMaxflow, and the prior against Onsager."""

import maxflow
import numpy as np
import pytest

import mcmc_core as mc

CAT = mc.builtin_picture("cat", 96)


@pytest.fixture(scope="module")
def horse(shared_data):
    return mc.read_image(shared_data / "horse.png")


def test_the_horse_comes_back_with_default_settings(horse):
    for seed in range(5):
        run = mc.IsingMRF(mc.flip_pixels(horse, 0.1, seed)).gibbs(rng=seed)
        assert mc.pixel_error(run.estimate, horse) <= 0.003


@pytest.mark.parametrize("row", range(7))
def test_the_horse_gives_the_reference_energies_and_accuracies(horse, reference, row):
    expected = reference["mrf"]["rows"][row]
    noisy = [mc.flip_pixels(horse, 0.1, seed) for seed in range(5)]
    models = [mc.IsingMRF(y, expected["beta"], expected["eta"]) for y in noisy]
    results = {
        "noisy": noisy,
        "icm": [model.icm().estimate for model in models],
        "graph_cut": [model.graph_cut().estimate for model in models],
        "gibbs_vote": [m.gibbs(121, burn_in=20, scan="raster", rng=k).estimate for k, m in enumerate(models)],
    }
    for name in ("noisy", "icm", "graph_cut"):
        assert models[0].energy(results[name][0]) == pytest.approx(expected["energy_seed0"][name], rel=1e-8)
    # The vote is random, and several pictures share the least energy.
    for name, tolerance in {"noisy": 1e-9, "icm": 1e-9, "graph_cut": 2e-4, "gibbs_vote": 6e-4}.items():
        accuracy = 1 - np.mean([mc.pixel_error(image, horse) for image in results[name]])
        assert accuracy == pytest.approx(expected["accuracy_mean"][name], abs=tolerance)


@pytest.mark.parametrize(
    ("side", "noise", "beta", "eta", "h"),
    [
        (512, 0.1, 1.0, 1.1, 0.0),
        (512, 0.3, 0.83, 0.4236, -0.07),
        (64, 0.45, 2.0, 0.1, 0.003),
        (64, 0.2, 1e-7, 900.0, 0.0),
        (64, 0.2, 900.0, 1e-3, 0.0),
        (33, 0.2, 0.0, -1.0, 0.3),
    ],
)
def test_the_graph_cut_matches_pymaxflow(side, noise, beta, eta, h):
    noisy = mc.flip_pixels(mc.builtin_picture("shapes", side), noise, rng=side)
    erased = mc.stroke_mask(noisy.shape, [(5, 5), (30, 20)], 4)
    model = mc.IsingMRF(noisy, beta, eta, h, erased=erased)
    pull = h + eta * np.where(erased, 0, noisy)
    graph = maxflow.Graph[float]()
    nodes = graph.add_grid_nodes(noisy.shape)
    graph.add_grid_edges(nodes, beta, symmetric=True)
    graph.add_grid_tedges(nodes, pull.clip(min=0), (-pull).clip(min=0))
    least = 2 * graph.maxflow() - np.abs(pull).sum() - beta * 2 * side * (side - 1)
    assert model.graph_cut().energy == pytest.approx(least, rel=1e-10)


@pytest.mark.parametrize("shape", [(1, 200), (200, 1), (3, 150)])
def test_the_graph_cut_moves_supply_a_long_way(shape):
    noisy, erased = np.ones(shape), np.ones(shape, bool)
    noisy.flat[-1], erased.flat[[0, 1, -1]] = -1, False  # two dark pixels outvote a light one, far away
    assert (mc.IsingMRF(noisy, 5, 1, erased=erased).graph_cut().estimate == 1).all()
    assert (mc.IsingMRF(-noisy, 5, 1, erased=erased).graph_cut().estimate == -1).all()


@pytest.mark.parametrize("scan", ["checkerboard", "raster", "random"])
def test_each_cell_of_the_error_map_is_a_run_of_its_own(scan, monkeypatch):
    clean = CAT[30:61, 20:47]
    monkeypatch.setattr("mcmc_core.lattice.error_map.PIXELS_AT_ONCE", 4 * clean.size)
    noisy, erased = mc.flip_pixels(clean, 0.2, 0), mc.stroke_mask(clean.shape, [(5, 5)], 4)
    betas, etas = [0, 0.5, 1], [0.3, 1]
    found = mc.error_map(noisy, clean, betas, etas, h=0.1, erased=erased, n_sweeps=5, scan=scan, rng=2)
    for (row, column), error in np.ndenumerate(found.errors):
        run = mc.IsingMRF(noisy, betas[column], etas[row], 0.1, erased=erased).gibbs(5, scan=scan, rng=2)
        assert error == mc.pixel_error(run.estimate, clean)


def test_icm_stops_at_a_local_minimum_which_annealing_beats():
    model = mc.IsingMRF(mc.flip_pixels(CAT, 0.25, 0), 1.0, mc.matched_eta(0.25))
    icm = model.icm()
    assert (np.diff(icm.energy) <= 0).all()
    assert np.array_equal(model.conditional(icm.estimate) > 0.5, icm.estimate > 0)
    assert model.graph_cut().energy <= model.anneal(rng=0).energy[-1] < icm.energy[-1] - 100


def test_icm_leaves_a_tied_pixel_alone():
    noisy = mc.flip_pixels(CAT, 0.3, 0)
    assert np.array_equal(mc.IsingMRF(noisy, 0, 0).icm().estimate, noisy)


def test_an_erased_band_is_filled_in_without_a_look_at_what_it_hid():
    erased = mc.stroke_mask(CAT.shape, [(0, 66), (70, 66)], 3)  # across the body and both its edges
    run = mc.IsingMRF(CAT, erased=erased).gibbs(rng=0)
    assert (run.estimate == CAT)[erased].mean() > 0.9
    assert run.uncertainty[erased].mean() > run.uncertainty[~erased].mean()
    assert np.array_equal(
        run.frames, mc.IsingMRF(np.where(erased, -CAT, CAT), erased=erased).gibbs(rng=0).frames
    )


def test_the_error_map_is_worst_where_either_term_is_missing():
    noisy = mc.flip_pixels(CAT, 0.1, 0)
    found = mc.error_map(noisy, CAT, betas=[0, 0.2, 1], etas=[0, 1.1], rng=0)
    assert found.best == (1, 1.1)
    assert found.errors[:, 0] == pytest.approx([0.5, mc.pixel_error(noisy, CAT)], abs=0.02)


def test_eta_and_the_flip_rate_are_inverses():
    assert mc.matched_eta(0.1) == pytest.approx(1.098612289)
    assert mc.implied_flip_rate(2.1) == pytest.approx(0.01477403169)


@pytest.mark.parametrize(
    ("beta", "magnetisation", "energy"),
    [(0.3, 0, -0.7044990708), (0.5, 0.9113193779, -1.745564575), (0.6, 0.9736086674, -1.909086178)],
)
def test_the_prior_follows_onsager(beta, magnetisation, energy):
    assert (mc.onsager_magnetisation(beta), mc.onsager_energy(beta)) == pytest.approx((magnetisation, energy))
    run = mc.sample_ising(beta, 48, 4_000, rng=0)
    m, e = run.magnetisation[200:], run.energy[200:] / (beta * run.n_pixels)
    assert min(mc.ess(m), mc.ess(e)) > 200
    assert not mc.chain_mean(m).disagrees_with(magnetisation)
    assert not mc.chain_mean(e).disagrees_with(energy)


def test_onsager_at_the_ends_and_the_critical_point():
    assert pytest.approx(0.4406867935) == mc.CRITICAL_BETA
    energies = [mc.onsager_energy(beta) for beta in (0, 0.99e-4, 1.01e-4, mc.CRITICAL_BETA, 1000)]
    assert energies == pytest.approx([0, -1.98e-4, -2.02e-4, -np.sqrt(2), -2], rel=1e-6)
    assert [mc.onsager_magnetisation(beta) for beta in (0, mc.CRITICAL_BETA, 1000)] == [0, 0, 1]


def test_a_stroke_covers_the_pixels_near_its_line():
    assert mc.stroke_mask((3, 5), [(1, 1), (2, 1)], 1).astype(int).tolist() == [
        [0, 1, 1, 0, 0],
        [1, 1, 1, 1, 0],
        [0, 1, 1, 0, 0],
    ]
    assert np.array_equal(mc.stroke_mask((4, 4), [(-9, -9), (50, 50)], 0.5), np.eye(4))
