import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

import mcmc_core as mc

NORMAL, GAMMA, EXPONENTIAL = "exp(-x^2/2)", "x^2*exp(-x)*(x>0)", "exp(-x)*(x>0)"
CORRELATED = "exp(-(x^2 - 1.6*x*y + y^2)/(2*0.36))"


def check(formula, proposal, n_steps=30_000, against=None, rng=0, **options):
    run = mc.metropolis_hastings(mc.Target.from_formula(formula), proposal, n_steps, rng=rng, **options)
    return mc.check_draws(run.kept(), mc.Target.from_formula(against or formula))


@pytest.mark.parametrize(
    ("formula", "proposal", "mistake", "hint"),
    [
        (NORMAL, mc.RandomWalk(2.4), "drop_rejected", "dropped"),
        (GAMMA, mc.LogNormalWalk(1), "no_hastings", "Hastings term"),
        (EXPONENTIAL, mc.RandomWalk(1), "redraw", "not drawn again"),
    ],
)
def test_each_mistake_is_caught_and_the_correct_sampler_passes(formula, proposal, mistake, hint):
    assert check(formula, proposal).passed
    result = check(formula, proposal, mistake=mistake)
    assert result.verdict.status == "disagrees"
    assert hint in " ".join(result.hints)


def test_a_kept_burn_in_is_caught_only_when_it_matters():
    assert "burn-in was kept" in check(NORMAL, mc.RandomWalk(1), 5000, start=50).verdict.sentence
    harmless = check(NORMAL, mc.RandomWalk(2.4), start=7)
    assert harmless.passed
    assert "far start" in harmless.hints[0]


@pytest.mark.parametrize(("formula", "sigma"), [(NORMAL, 0.5), (EXPONENTIAL, 2), (CORRELATED, 1)])
def test_correct_but_correlated_draws_are_hardly_ever_accused(formula, sigma):
    statuses = [check(formula, mc.RandomWalk(sigma), 6000, rng=seed).verdict.status for seed in range(40)]
    assert statuses.count("trusted") >= 38


def test_a_correct_chain_that_has_missed_a_slow_tail_is_not_accused():
    """With each comparison's own ESS, these runs lie 4 to 6 standard errors out."""
    funnel = "exp(-y^2/18 - y/2 - x^2*exp(-y)/2)"
    for formula, sigma, seeds in ((funnel, 1.5, (8, 21, 28, 41, 45)), ("1/(1+x^2)", 2.4, (4, 5, 87))):
        target = mc.Target.from_formula(formula)
        for seed in seeds:
            run = mc.metropolis_hastings(target, mc.RandomWalk(sigma), 20_000, rng=seed)
            assert mc.check_draws(run.kept(), target).verdict.status != "disagrees"


def test_a_median_of_zero_is_written_as_zero_and_a_tiny_quantile_is_not():
    def labels(target):
        return [c.label for c in mc.check_draws([0.1, 0.2, 0.3, 0.4], target).comparisons]

    assert "P(x < 0)" in labels(mc.Target.from_formula("1/(1+x^2)"))
    assert "P(x < 3.13×10⁻⁷)" in labels(mc.Target.from_formula("x^-0.8", (0, 1.001)))


def test_right_margins_with_the_wrong_dependence_are_caught():
    assert not check("exp(-(x^2+y^2)/2)", mc.RandomWalk(1.7), against=CORRELATED).passed


def test_a_missed_mode_is_caught():
    result = check("exp(-0.2*(x-10)^2)", mc.RandomWalk(3), against="exp(-0.2*x^2)*3/7 + exp(-0.2*(x-10)^2)")
    assert result.verdict.status == "disagrees"


def test_heavy_tails_are_judged_without_moments():
    draws, cauchy = np.random.default_rng(0).standard_cauchy(5000), mc.Target.from_formula("1/(1+x^2)")
    assert mc.check_draws(draws, cauchy).passed
    assert not mc.check_draws(1.3 * draws, cauchy).passed
    assert not check("1/(1+x^2)", mc.RandomWalk(5), 100_000, mistake="drop_rejected").passed


def test_impossible_draws_fail_but_rounded_ones_pass():
    draws, target = (
        np.random.default_rng(0).gamma(0.5, size=5000),
        mc.Target.from_formula("exp(-x)/sqrt(x)", (0, None)),
    )
    assert mc.check_draws(draws.round(4), target).passed
    assert "density is 0 at 1 of them" in mc.check_draws([*draws, -1], target).verdict.sentence


def test_frozen_or_few_draws_do_not_pass():
    target = mc.Target.from_formula(NORMAL)
    assert mc.check_draws(np.zeros(1000), target).verdict.status == "stuck"
    assert mc.check_draws([0.3, -1.0], target).verdict.status == "few"


@given(
    arrays(
        float, array_shapes(max_dims=4, min_side=0, max_side=8), elements=st.floats(-1e99, 1e99) | st.floats()
    )
)
def test_any_array_gets_a_verdict_or_a_message(draws):
    try:
        result = mc.check_draws(draws, mc.Target.from_formula(NORMAL))
    except mc.InputError:
        return
    assert "nan" not in result.verdict.sentence


@pytest.mark.parametrize(
    ("text", "variables", "expected"),
    [
        ("0.5\n1.5\n2.5\n", "x", [[0.5, 1.5, 2.5]]),
        ("0.5,1.5,2.5\n", "x", [[0.5, 1.5, 2.5]]),
        ("[0.5, 1.5, 2.5, 3.5]\n", "x", [[0.5, 1.5, 2.5, 3.5]]),
        ("[0.5, 7.5]\r\n[1.5, 8.5]\r\n", "xy", [[0.5, 7.5, 1.5, 8.5]]),
        ("[[0.5, 7.5], [1.5, 8.5]]", "xy", [[0.5, 7.5, 1.5, 8.5]]),
        ("[[ 0.5 -7.5]\n [ 1.5  8. ]]\n", "xy", [[0.5, -7.5, 1.5, 8.0]]),
        (",theta\n0,0.5\n1,1.5\n2,2.5\n", "x", [[0.5, 1.5, 2.5]]),
        ("Iteration;Sample\n10;0,5\n20;1,5\n", "x", [[0.5, 1.5]]),
        ("Chain,X,lp\na,0.5,-1\nb,7.5,-2\na,1.5,-3\nb,8.5,-4\n", "x", [[0.5, 1.5], [7.5, 8.5]]),
        ("chain 1,chain 2\n0.5,7.5\n1.5,8.5\n", "x", [[0.5, 1.5], [7.5, 8.5]]),
        ("chain,x\n1,9.5\n1,0.5\n2,7.5\n", "x", [[0.5], [7.5]]),
        ("y,x\n0.5,7.5\n1.5,8.5\n", "xy", [[7.5, 0.5, 8.5, 1.5]]),
        ("0.5 7.5\n1.5 8.5\n", "xy", [[0.5, 7.5, 1.5, 8.5]]),
    ],
)
def test_tables_as_students_save_them(text, variables, expected):
    draws = mc.draws_from_table(mc.read_table(text.encode()), tuple(variables)).draws
    assert draws.shape[2] == len(variables)
    assert draws.reshape(len(draws), -1).tolist() == expected


def test_an_abridged_print_is_refused():
    with pytest.raises(mc.InputError, match="savetxt"):
        mc.read_table(str(np.linspace(0, 1, 5000)).encode())


def test_an_ambiguous_table_asks_for_its_column():
    table = mc.read_table(b"current,proposed\n0.5,7.5\n1.5,8.5\n")
    with pytest.raises(mc.InputError, match="current, proposed"):
        mc.draws_from_table(table)
    assert mc.draws_from_table(table, columns=["current"]).draws.ravel().tolist() == [0.5, 1.5]


def test_an_exported_run_reads_back():
    run = mc.metropolis_hastings(mc.Target.from_formula(CORRELATED), n_steps=50, n_chains=3, rng=0)
    table = mc.read_table(run.to_dataframe().to_csv().encode())
    assert mc.draws_from_table(table, run.names).draws == pytest.approx(run.draws)
