"""What a stranger's formula may cost, in time and in memory."""

import gc
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest

import mcmc_core as mc
from mcmc_core.targets import cache, survey
from mcmc_core.targets.exact import ExactUnknown, limited_work
from mcmc_core.targets.language.work import allowance


def is_within(work, text, bounds=None):
    """Whether a formula has exact answers, failing if that takes more than ``work`` to settle."""
    with allowance(work, AssertionError):
        return mc.Target.from_formula(text, bounds).has_exact


def test_a_formula_that_takes_too_much_work_is_refused_within_the_limit(monkeypatch):
    monkeypatch.setattr(survey, "MAX_SURVEY_WORK", 1e8)  # a seventh, to keep this test quick
    assert mc.Target.from_formula("exp(-x^2)*(1 + |x - 0.37|)").has_exact
    with pytest.raises(mc.InputError, match="too intricate"):
        is_within(1.01e8, f"exp(-x^2-y^2)*({'+'.join(f'gamma(x*y+{k})^2' for k in range(1, 50))})")


def test_waves_are_not_searched_where_the_density_cannot_matter():
    assert is_within(2e8, "exp(-x^2/8 - (y - sin(2x))^2/0.2)")


def test_a_formula_that_outlasts_the_first_try_still_gets_exact_answers(monkeypatch):
    monkeypatch.setattr(survey, "_FIRST_TRY", 3e7)
    exact = mc.Target.from_formula("exp(-|x - 2| - |y - x|)").exact
    assert (exact.z, *exact.variance) == pytest.approx((4, 2, 4))
    monkeypatch.setattr(survey, "_FIRST_TRY", 1e5)
    assert mc.Target.from_formula("exp(-|x - 2.5|)").exact.variance == pytest.approx(2)


def test_an_allowance_ends_with_its_block():
    exact = mc.catalogue_target("normal").exact
    with limited_work(1e4), pytest.raises(ExactUnknown, match="too intricate"):
        exact.expectation("x^4")
    assert exact.expectation("x^4") == pytest.approx(3)


def test_gibbs_says_how_many_sweeps_it_can_afford():
    ring = mc.catalogue_target("ring")
    with pytest.raises(mc.InputError, match="Take at most") as refusal:
        mc.gibbs(ring, 10_000, max_work=1e6, rng=0)
    most = int(str(refusal.value).split("at most ")[1].split()[0])
    assert mc.gibbs(ring, most, max_work=1e6, rng=0).n_steps == most


def test_large_targets_leave_the_cache_and_take_their_results_with_them(monkeypatch):
    monkeypatch.setattr(cache, "_COPIES", 20)  # so that three of these overfill it
    first = mc.Target.from_formula("sin(x)^2/x^2*7")
    assert mc.Target.from_formula("sin(x)^2/x^2*7") is first
    assert cache.per_target(lambda target, k: k * target.dim)(first, 3) == 3
    alive = weakref.ref(first)
    del first
    for k in (8, 9):
        mc.Target.from_formula(f"sin(x)^2/x^2*{k}")
    gc.collect()
    assert alive() is None


def test_formulas_can_be_read_in_many_threads_at_once():
    def mean(k):
        return mc.Target.from_formula(f"exp(-|x - {k}|)*(1 + (x - {k})^2)").exact.mean

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(mean, range(16))) == pytest.approx(range(16))
