"""The stored numbers reproduce the stored decisions, and the evaluations charged are those made."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import mcmc_core as mc
from mcmc_core.samplers.adaptive import learn_covariance
from mcmc_core.samplers.leapfrog import INNER_U_TURN, SOUND, U_TURN, leapfrog
from mcmc_core.samplers.slice import FOUND, HEIGHT, SHRINK, STEP_OUT

NAMES = [
    "slice_sample",
    "adaptive_metropolis",
    "differential_evolution",
    "parallel_tempering",
    "mala",
    "hmc",
    "nuts",
]
every_sampler = pytest.mark.parametrize("name", NAMES)


def log_p(point):
    x, y = np.moveaxis(point, -1, 0)
    return -(x**2) / 2 - 2 * (y - x**2 / 2) ** 2


def slope(point):
    x, y = np.moveaxis(point, -1, 0)
    return np.stack([-x + 4 * x * (y - x**2 / 2), -4 * (y - x**2 / 2)], axis=-1)


@pytest.fixture(scope="module")
def banana():
    return mc.catalogue_target("banana")


def check_decisions(run, log_ratio):
    assert run.log_ratio == pytest.approx(log_ratio, abs=1e-8)
    assert (run.accepted == (run.u < np.exp(np.minimum(log_ratio, 0)))).all()
    assert (run.draws == np.where(run.accepted[..., None], run.proposed, run.current)).all()
    assert 0.1 < run.accepted.mean() < 1


def test_adaptive_metropolis_proposes_from_the_ellipse_that_it_records():
    run = mc.adaptive_metropolis(
        mc.catalogue_target("gaussian", correlation=0.9), 12_000, rng=0, n_adapt=10_000
    )
    check_decisions(run, run.target.log_density(run.proposed) - run.target.log_density(run.current))
    z = np.linalg.solve(
        np.linalg.cholesky(run.proposal_covariances[0]), (run.proposed - run.current)[0, ..., None]
    )
    assert stats.kstest(z.ravel(), "norm").pvalue > 1e-3
    assert run.covariances[0, -1] == pytest.approx(np.array([[1, 0.9], [0.9, 1]]), abs=0.15)
    assert (run.proposal_covariances[0, 10_000:] == run.proposal_covariances[0, -1]).all()


def test_the_learnt_factor_is_that_of_the_running_covariance():
    points = np.random.default_rng(0).standard_normal((50, 4)) @ np.triu(np.ones((4, 4)))
    L, mean = np.linalg.cholesky(np.cov(points[:10].T, ddof=0)), points[:10].mean(axis=0)
    for n in range(10, 50):
        learn_covariance(L, mean, points[n], 1 / (n + 1), np.empty(4))
    assert pytest.approx(np.linalg.cholesky(np.cov(points.T, ddof=0))) == L


def test_mala_drifts_along_the_gradient_and_pays_the_hastings_term(banana):
    run = mc.mala(banana, 500, rng=0)
    eps = run.step_sizes[..., None]

    def centre(x):
        drift = eps**2 / 2 * slope(x)
        return x + drift * np.minimum(
            1, eps * 2**0.5 / (np.linalg.norm(drift, axis=2, keepdims=True) + 1e-300)
        )

    def log_q(to, start):
        return stats.norm.logpdf(to, centre(start), eps).sum(axis=2)

    x, new = run.current, run.proposed
    assert run.centres == pytest.approx(centre(x))
    assert 0 < run.is_cut.mean() < 0.5
    check_decisions(run, log_p(new) - log_p(x) + log_q(x, new) - log_q(new, x))


def test_evolution_proposes_the_difference_of_two_other_members(banana):
    run = mc.differential_evolution(banana, 200, (0, 0), 4, rng=0)
    member, step = np.indices(run.u.shape)
    a, b = np.moveaxis(run.partners, 2, 0)
    assert ((a != b) & (a != member) & (b != member)).all()
    assert len(set(zip(a[0], b[0], strict=True))) == 6
    difference = run.seen_by(member, step, a) - run.seen_by(member, step, b)
    assert run.proposed == pytest.approx(run.current + run.step_sizes[..., None] * difference, abs=0.01)
    assert (run.step_sizes[:, 9::10] == 1).all()
    check_decisions(run, log_p(run.proposed) - log_p(run.current))


def test_tempering_swaps_as_its_numbers_say(banana):
    run = mc.parallel_tempering(banana, 300, rng=0)
    T, x = run.temperatures, run.before_swaps[0].copy()
    assert run.log_ratio == pytest.approx((log_p(run.proposed) - log_p(run.before_walk)) / T)
    for t, k in zip(*np.nonzero(np.isfinite(run.swap_u[0])), strict=True):
        now, swapped = log_p(x[t, [k, k + 1]]) / T[[k, k + 1]], log_p(x[t, [k + 1, k]]) / T[[k, k + 1]]
        assert run.swapped[0, t, k] == (np.log(run.swap_u[0, t, k]) < swapped.sum() - now.sum())
        if run.swapped[0, t, k]:
            x[t, [k, k + 1]] = x[t, [k + 1, k]]
    assert (x == run.ladder[0]).all() and (run.draws == run.ladder[:, :, 0]).all()


def test_the_slice_events_lead_to_the_draws(banana):
    run = mc.slice_sample(banana, 200, n_chains=2, rng=np.random.default_rng(0))
    events = run.events(1)
    is_tried, heights = events.kind != HEIGHT, events.log_p[events.kind == HEIGHT]
    assert (events.position[events.kind == FOUND] == run.draws[1].ravel()).all()
    on_slice = events.log_p >= heights[events.update]
    assert (on_slice == np.isin(events.kind, (STEP_OUT, FOUND)))[is_tried].all()
    shrunk = (events.position == events.left) | (events.position == events.right)
    assert shrunk[events.kind == SHRINK].all() and (events.kind == SHRINK).any()
    assert is_tried.sum() + 1 == run.evaluations[1].sum()


def test_hmc_proposes_the_end_of_its_path(banana):
    run = mc.hmc(banana, 300, rng=0, step_size=0.25)
    paths = run.paths()
    end = paths.origin + run.n_leapfrog[0]
    assert paths.x[end] == pytest.approx(run.proposed[0])
    energy = (paths.r**2).sum(axis=1) / 2 - log_p(paths.x)
    check_decisions(run, (energy[paths.origin] - energy[end])[None])


def test_nuts_stops_at_the_first_u_turn_and_weighs_its_halves(banana):
    run = mc.nuts(banana, 400, rng=0)
    tree = run.doublings()
    x, r, weights = tree.paths.x, tree.paths.r, np.exp(-tree.paths.energy_error)

    def turns(first, last, scale):
        """Hoffman and Gelman's recursion, over the points from first to last."""
        if first == last:
            return False
        gap, middle = (x[last] - x[first]) / scale, (first + last) // 2
        return (
            min(gap @ r[first], gap @ r[last]) < 0
            or turns(first, middle, scale)
            or turns(middle + 1, last, scale)
        )

    assert {SOUND, U_TURN, INNER_U_TURN} <= set(tree.ending)
    for row, (first, last) in enumerate(tree.whole):
        scale, ending = run.scales[0, tree.step[row]], tree.ending[row]
        if ending in (SOUND, U_TURN):
            assert last - first + 1 == 2 ** tree.depth[row]
            assert turns(first, last, scale) == (ending == U_TURN)
            old, whole = (
                weights[tree.old[row, 0] : tree.old[row, 1] + 1].sum(),
                weights[first : last + 1].sum(),
            )
            assert tree.chance[row] == pytest.approx(min(1, (whole - old) / old), abs=1e-9)
        if ending in (SOUND, U_TURN, INNER_U_TURN):
            assert (tree.heading[row].min() < 0) == (ending != SOUND)
        is_new = not tree.old[row, 0] <= tree.pick[row] <= tree.old[row, 1]
        assert is_new == (tree.u[row] < tree.chance[row])
    assert x[tree.pick[run.depths[0].cumsum() - 1]] == pytest.approx(run.draws[0])


def slide(x, r, eps, n, walls):
    puck, program = np.array([x, r, slope(np.array(x))]), mc.Target(log_p, 2, grad=slope).source
    for _ in range(n):
        leapfrog(program, puck, eps, np.array([1.0, 0.5]), walls)
    return puck[:2]


pairs = st.tuples(*[st.floats(-1.4, 1.4)] * 2)


@given(pairs, pairs, st.floats(0.01, 0.25), st.integers(1, 15), st.sampled_from([np.inf, 1.5]))
def test_leapfrog_is_reversible(x, r, eps, n, wall):
    walls = np.array([[-wall, wall]] * 2)
    there, arriving = slide(x, r, eps, n, walls)
    assert np.abs(there).max() <= wall
    back, returning = slide(there, -arriving, eps, n, walls)
    assert [*back, *-returning] == pytest.approx([*x, *r], abs=1e-7)


def test_the_energy_error_is_of_second_order(banana):
    sizes = 0.1 / 2 ** np.arange(5)
    options = {"n_chains": 20, "rng": 0, "jitter": 0}
    runs = [mc.hmc(banana, 1, (1, 1), step_size=eps, n_leapfrog=round(1 / eps), **options) for eps in sizes]
    errors = [np.abs(run.log_ratio).mean() for run in runs]
    assert np.polyfit(np.log(sizes), np.log(errors), 1)[0] == pytest.approx(2, abs=0.02)


@given(st.sampled_from(["banana", "ring", "funnel", "modes", "regression"]), pairs)
def test_the_gradient_in_a_loop_matches_finite_differences(key, x):
    target, x, eps = mc.catalogue_target(key), np.array(x) + 2, 1e-3
    drift = mc.mala(target, 1, x, rng=0, step_size=eps).centres[0, 0] - x
    differences = (target.log_density(x + 1e-6 * np.eye(2)) - target.log_density(x - 1e-6 * np.eye(2))) / 2e-6
    assert drift / (eps**2 / 2) == pytest.approx(differences, rel=1e-5, abs=1e-5)


@given(st.integers(1, 6), st.floats(-0.15, 0.95))
def test_a_loop_sees_the_true_gaussian_of_any_dimension(dim, rho):
    covariance, eps = rho + (1 - rho) * np.eye(dim), 0.01
    target, exact = mc.gaussian_target(dim, rho), stats.multivariate_normal(np.zeros(dim), covariance)
    start = np.linspace(-0.5, 1, dim)
    walk = mc.adaptive_metropolis(target, 1, start, rng=0)
    rise = exact.logpdf(walk.proposed[0, 0]) - exact.logpdf(start)
    assert walk.log_ratio[0, 0] == pytest.approx(rise)
    assert np.diff(target.log_density([start, walk.proposed[0, 0]]).ravel()) == pytest.approx([rise])
    drift = mc.mala(target, 1, start, rng=0, step_size=eps).centres[0, 0] - start
    assert drift / (eps**2 / 2) == pytest.approx(-np.linalg.solve(covariance, start), abs=1e-8)


@every_sampler
def test_a_callable_gives_the_same_run_as_its_formula(name, banana):
    runs = [
        getattr(mc, name)(target, 20, (0.5, 0), rng=0) for target in (banana, mc.Target(log_p, 2, grad=slope))
    ]
    assert runs[1].draws == pytest.approx(runs[0].draws, abs=1e-5)


@every_sampler
@pytest.mark.parametrize("has_gradient", [True, False])
def test_every_call_of_a_callable_is_charged(name, has_gradient):
    calls = []

    def counted(function):
        return lambda x: calls.append(1) or function(x)

    target = mc.Target(counted(lambda x: -x @ x / 2), 3, grad=counted(np.negative) if has_gradient else None)
    made, charged = [], []
    for n_steps in (5, 15):
        calls.clear()
        options = {} if name == "differential_evolution" else {"n_adapt": 4}
        charged.append(getattr(mc, name)(target, n_steps, (1, 0, 0), rng=0, **options).evaluations.sum())
        made.append(len(calls))
    assert made[1] - made[0] == charged[1] - charged[0] > 0  # the checks of the start are the same in both


@every_sampler
def test_a_longer_run_begins_like_a_shorter_one(name, banana):
    short, long = (getattr(mc, name)(banana, n, (0, 0), 4, rng=1) for n in (2_000, 2_100))
    assert (long.draws[:, :2_000] == short.draws).all()


@pytest.mark.parametrize("name", [name for name in NAMES if name != "differential_evolution"])
def test_draws_made_while_adapting_are_marked_and_left_out(name, banana):
    run = getattr(mc, name)(banana, 300, n_chains=2, rng=0, n_adapt=120)
    assert (run.kept() == run.draws[:, 120:]).all() and run.kept(200).shape == (2, 100, 2)
    assert run.to_dataframe().query("adapting")["step"].max() == 120
    assert run.to_arviz()["posterior"]["x"].shape == (2, 180)
    sizes = run.widths if name == "slice_sample" else run.step_sizes
    assert name == "hmc" or (sizes[:, 120:] == sizes[:, -1:]).all()
