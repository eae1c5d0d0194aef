import contextlib
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

import mcmc_core as mc
from mcmc_core.mixtures.replay import point_steps, sweep_fits
from mcmc_core.mixtures.verdict import diagnoses

CLOUD = np.random.default_rng(0).normal(size=(30, 2))
AWKWARD = {
    "duplicates": (np.repeat(CLOUD[:3], 20, axis=0), 3),
    "more components than distinct points": (np.repeat(CLOUD[:2], 3, axis=0), 10),
    "outlier": (np.vstack([CLOUD, [1e12, -1e12]]), 3),
    "collinear": (np.column_stack([CLOUD, CLOUD.sum(axis=1)]), 2),
    "more columns than points": (CLOUD.reshape(6, 10), 2),
    "two points": ([0, 1], 2),
    "one component": (CLOUD, 1),
    "huge and tiny units": (CLOUD * [1e90, 1e-90], 2),
}
METHODS = ["collapsed", "uncollapsed", "plugin", "em"]


def assert_finite_results(points, n_components, method, prior=None):
    if method == "em":
        run = mc.gmm_em(points, n_components, 8, 2, rng=0)
        results = [run.log_likelihood]
    else:
        run = mc.gmm_gibbs(points, n_components, 8, 2, rng=0, method=method, prior=prior)
        steps = point_steps(run, 1)
        results = [
            run.log_joint,
            run.scores,
            steps.densities,
            steps.probabilities,
            sweep_fits(run).covariances,
        ]
        results += [d.values for d in diagnoses(run)]
        if method != "plugin":
            results += [(row.low, row.high) for row in mc.credible_intervals(run)]
    assert all(np.isfinite(x).all() for x in [*results, run.parameters.means, run.parameters.covariances])
    assert run.membership.sum(axis=1) == pytest.approx(1)
    assert mc.mixture_verdict(run).sentence.endswith(".")


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("case", AWKWARD)
def test_awkward_data_gives_finite_results(case, method):
    assert_finite_results(*AWKWARD[case], method)


def test_distorting_data_is_pointed_out():
    def cautions(points):
        return " ".join(mc.gmm_gibbs(points, 2, 1, 1).data.cautions)

    assert "1e+12, lies so far out" in cautions(np.append(CLOUD, 1e12))
    assert "worked out from the others" in cautions(AWKWARD["collinear"][0])
    assert not cautions(CLOUD)
    assert "spike" in mc.mixture_verdict(mc.gmm_em(*AWKWARD["duplicates"], rng=0)).sentence


@settings(max_examples=80)
@given(
    case=st.sampled_from(list(AWKWARD)),
    method=st.sampled_from(METHODS[:2]),
    numbers=st.tuples(*[st.sampled_from([1e-4, 1, 1e5])] * 3),
    extra=st.sampled_from([1, 2, 9e4]),
)
def test_extreme_priors_give_finite_results(case, method, numbers, extra):
    points, n_components = AWKWARD[case]
    dim = np.reshape(points, (len(points), -1)).shape[1]
    prior = mc.MixturePrior(alpha=numbers[0], kappa0=numbers[1], spread=numbers[2], nu0=dim + extra)
    assert_finite_results(points, n_components, method, prior)


ANY_ARRAY = arrays(float, array_shapes(min_dims=0, max_dims=3, min_side=0, max_side=5))


@settings(max_examples=120)
@given(
    ANY_ARRAY | arrays(float, (6, 2), elements=st.floats(-1e100, 1e100)),
    st.integers(0, 4),
    st.sampled_from(METHODS),
)
def test_any_array_gives_a_result_or_a_message(points, n_components, method):
    with contextlib.suppress(mc.InputError):
        assert_finite_results(points, n_components, method)
    with contextlib.suppress(mc.InputError):
        assert mc.gmm_exact(points, n_components).probabilities.sum() == pytest.approx(1)


@given(ANY_ARRAY, ANY_ARRAY)
def test_any_arrays_as_labels_or_priors_give_a_result_or_a_message(a, b):
    for call in (
        lambda: mc.label_accuracy(a, b),
        lambda: mc.confusion(a, b).accuracy,
        lambda: mc.gmm_gibbs(CLOUD, 2, 2, 1, 0, prior=mc.MixturePrior(m0=a, psi0=b)).log_joint,
        lambda: mc.co_clustering(mc.gmm_gibbs(CLOUD, 2, 2, 1, 0), a),
        lambda: mc.with_clusters(mc.read_table(b"x\n1\n2\n"), a, b)["x"],
    ):
        with contextlib.suppress(mc.InputError):
            assert np.isfinite(call()).all()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (
            {"points": np.column_stack([CLOUD[:, 0], np.full(30, 0.1)]), "names": ["a", "b"]},
            "same value of “b”",
        ),
        ({"points": [[1, 2]]}, "number of points"),
        ({"points": [1, math.nan]}, "NaN"),
        ({"points": CLOUD.reshape(5, 12)}, "number of columns"),
        ({"points": [["a"], ["b"]]}, "real numbers"),
        ({"n_components": 11}, "components"),
        ({"n_sweeps": 100_000, "n_chains": 64}, "Sweeps × chains"),
        ({"burn_in": 100}, "burn-in"),
        ({"method": "other"}, "method"),
        ({"names": ["a"]}, "one name for each"),
        ({"prior": 3}, "MixturePrior"),
        ({"prior": mc.MixturePrior(nu0=2)}, "nu0"),
        ({"prior": mc.MixturePrior(psi0=[[1, 2], [2, 1]])}, "positive definite"),
    ],
)
def test_refusals_name_the_cause(arguments, cause):
    with pytest.raises(mc.InputError, match=cause):
        mc.gmm_gibbs(**{"points": CLOUD} | arguments)


@pytest.mark.parametrize("function", [mc.co_clustering, mc.credible_intervals, mc.mixture_verdict])
def test_summaries_refuse_what_is_not_a_run(function):
    with pytest.raises(mc.InputError):
        function(np.ones((5, 2)))
