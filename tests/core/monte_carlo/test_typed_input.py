"""Formulas and arguments that nobody planned for."""

import numpy as np
import pytest

import mcmc_core as mc


def test_a_constant_has_no_spread():
    assert mc.plain_monte_carlo(mc.catalogue_target("bimodal"), "3", 100, rng=0).question.sd == 0


@pytest.mark.parametrize(("constant", "is_normalised"), [(0.3989, True), (0.39, False)])
def test_a_rounded_constant_counts_as_normalising(constant, is_normalised):
    run = mc.importance_sample(
        mc.Target.from_formula(f"{constant}*exp(-x^2/2)"), mc.Normal(0, 2), 2000, rng=0
    )
    assert run.average("x^2", self_normalised=False).verdict.trusted == is_normalised


def test_a_long_formula_is_not_repeated_on_many_draws():
    f = "+".join(f"sin({k}x)" for k in range(20))
    run = mc.importance_sample(mc.catalogue_target("normal"), mc.Normal(0, 2), 100_000, rng=0)
    with pytest.raises(mc.InputError, match="fewer draws"):
        mc.repeat_importance(run, f, rng=0)


@pytest.mark.parametrize("bad", ["a", None, [[1], [1, 2]], np.broadcast_to(0.0, (10**6, 10**5))])
def test_densities_and_draws_refuse_what_they_cannot_take(bad):
    calls = [mc.catalogue_target("normal").log_density]
    for q in (mc.Normal(), mc.Cauchy(), mc.Uniform(), mc.Mixture([mc.Normal()])):
        calls += [q.rvs, q.logpdf]
    for call in calls:
        with pytest.raises(mc.InputError):
            call(bad)
