import math

from hypothesis import given
from hypothesis import strategies as st

import mcmc_core as mc

NORMAL = mc.Target.from_formula("exp(-x^2/2)")


@given(st.floats(-1e6, 1e6), st.floats(-6, 6), st.sampled_from([mc.Normal, mc.Cauchy]), st.integers(1, 300))
def test_any_proposal_gives_finite_numbers_and_a_verdict(centre, exponent, family, n):
    run = mc.importance_sample(NORMAL, family(centre, 10**exponent), n, rng=0)
    average = run.average()
    assert math.isfinite(average.estimate.value) and 1 - 1e-9 <= run.ess <= n + 1e-9
    assert "nan" not in average.verdict.sentence
    assert not (average.verdict.trusted and average.estimate.errors_from(0) > 4)
