import math
from fractions import Fraction

import numpy as np
import pytest
import quantecon
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

import mcmc_core as mc
from mcmc_core.finite.chain import MAX_STATES


@st.composite
def matrices(draw, entries=(0, 0, 0, 1, 2, 5, 1e-12)):
    n = draw(st.integers(1, 7))
    weights = draw(hnp.arrays(float, (n, n), elements=st.sampled_from(entries), fill=st.nothing()))
    weights += np.diag(weights.sum(axis=1) == 0)
    return weights / weights.sum(axis=1, keepdims=True)


def test_the_lectures_chain():
    chain = mc.preset_chain("lecture")
    assert chain.states == ("A", "E")
    np.testing.assert_allclose(chain.stationary_distributions, [[7 / 11, 4 / 11]], atol=1e-15)
    assert chain.second_eigenvalue == pytest.approx(0.1)
    evolution = chain.evolve(4, "A")
    expected = [[1, 0], [0.6, 0.4], [0.64, 0.36], [0.636, 0.364], [0.6364, 0.3636]]
    np.testing.assert_allclose(evolution.distributions, expected, atol=1e-15)
    np.testing.assert_allclose(evolution.distance, 4 / 11 * 0.1 ** np.arange(5))
    np.testing.assert_allclose(evolution.eigenvalue_rate, evolution.distance)
    assert evolution.steps_to_within(0.01) == 2
    assert chain.evolve(100).measured_rate == pytest.approx(0.1, rel=1e-4)


@pytest.mark.parametrize(
    ("name", "irreducible", "periods", "reversible"),
    [
        ("lecture", True, (1,), True),
        ("random-walk", True, (1,), True),
        ("periodic", True, (2,), True),
        ("reducible", False, (1, 1), True),
        ("bottleneck", True, (1,), True),
        ("cycle", True, (1,), False),
    ],
)
def test_each_preset_is_what_its_name_says(name, irreducible, periods, reversible):
    chain = mc.preset_chain(name)
    assert (chain.is_irreducible, chain.periods, chain.is_reversible) == (irreducible, periods, reversible)


@given(matrices())
def test_structure_and_stationary_distributions_agree_with_quantecon(P):
    ours, theirs = mc.MarkovChain(P), quantecon.MarkovChain(P)
    order = np.argsort([members[0] for members in theirs.recurrent_classes_indices])
    np.testing.assert_allclose(
        ours.stationary_distributions, theirs.stationary_distributions[order], rtol=1e-10
    )
    assert ours.is_irreducible == theirs.is_irreducible
    assert math.lcm(*ours.periods) == theirs.period


@pytest.mark.parametrize("size", [2, 10, 60])
def test_nearly_reducible_chains_agree_with_quantecon(size):
    rng = np.random.default_rng(size)
    P = rng.random((3 * size, 3 * size)) * (np.kron(np.eye(3), np.ones((size, size))) + 1e-12)
    P /= P.sum(axis=1, keepdims=True)
    expected = quantecon.MarkovChain(P).stationary_distributions
    np.testing.assert_allclose(mc.MarkovChain(P).stationary_distributions, expected, rtol=1e-10)


def test_a_chain_whose_probabilities_span_more_than_a_float_can():
    P = np.eye(40, k=1) * 0.5 + np.eye(40, k=-1) * 1e-12
    pi = mc.MarkovChain(P + np.diag(1 - P.sum(axis=1))).stationary_distributions[0]
    np.testing.assert_allclose(pi[-3:], [4e-24, 2e-12, 1], rtol=1e-10)


def test_absorption_keeps_its_digits_when_leaving_is_rare():
    P = [[0.5, 0.5 - 1e-13, 1e-13, 0], [0.5 - 3e-13, 0.5, 0, 3e-13], [0, 0, 1, 0], [0, 0, 0, 1]]
    np.testing.assert_allclose(mc.MarkovChain(P).long_run(0), [0, 0, 0.25, 0.75], rtol=1e-10)


@given(matrices(entries=(0, 0, 0, 1, 2)))
def test_the_long_run_is_the_limit_of_the_lazy_chain(P):
    limit = np.linalg.matrix_power((P + np.eye(len(P))) / 2, 2**16)
    chain = mc.MarkovChain(P)
    np.testing.assert_allclose([chain.long_run(start) for start in range(len(P))], limit, atol=1e-9)


def test_second_eigenvalues_match_closed_forms():
    assert mc.preset_chain("random-walk").second_eigenvalue == pytest.approx(math.cos(math.pi / 5))
    assert mc.preset_chain("cycle").second_eigenvalue == pytest.approx(0.7)
    assert mc.preset_chain("reducible").second_eigenvalue == pytest.approx(0.6)
    assert mc.preset_chain("periodic").second_eigenvalue == 1
    P = np.eye(200, k=1) * 0.7 + np.eye(200, k=-1) * 0.3
    drifting = mc.MarkovChain(P + np.diag(1 - P.sum(axis=1)))
    assert drifting.second_eigenvalue == pytest.approx(2 * math.sqrt(0.21) * math.cos(math.pi / 200))


def test_a_periodic_chain_never_converges_and_the_identity_has_many_limits():
    assert mc.preset_chain("periodic").evolve(50).steps_to_within(0.4) is None
    np.testing.assert_array_equal(mc.MarkovChain(np.eye(3)).stationary_distributions, np.eye(3))


def test_the_cycle_balances_each_state_but_no_pair():
    chain = mc.preset_chain("cycle")
    flows = chain.flows()
    np.testing.assert_allclose(flows.sum(axis=0), flows.sum(axis=1))
    assert flows[0, 1] == pytest.approx(0.8 / 3)
    assert len(chain.unbalanced_pairs) == 3


@given(st.lists(st.floats(1e-9, 1e9), min_size=1, max_size=9), st.sampled_from(["neighbours", "ring", "any"]))
def test_a_metropolis_chain_has_the_weights_as_its_stationary_distribution(weights, proposal):
    chain = mc.metropolis_chain(weights, proposal)
    np.testing.assert_allclose(chain.stationary_distributions, [np.divide(weights, sum(weights))], rtol=1e-10)
    assert chain.is_reversible


def test_a_metropolis_chain_by_hand_and_with_a_zero_weight():
    expected = [[1 / 2, 1 / 2, 0], [1 / 4, 1 / 4, 1 / 2], [0, 1 / 3, 2 / 3]]
    np.testing.assert_allclose(mc.metropolis_chain([1, 2, 3]).P, expected)
    assert len(mc.metropolis_chain([1, 0, 3]).closed_classes) == 2
    np.testing.assert_allclose(
        mc.metropolis_chain([1, 0, 3], "any").stationary_distributions, [[0.25, 0, 0.75]]
    )


@pytest.mark.parametrize("row", [[0.33, 0.33, 0.33], [0.333, 0.333, 0.333], [0.67, 0.17, 0.17]])
def test_rounded_rows_are_normalised_and_reported(row):
    chain = mc.MarkovChain([[0.5, 0.5, 0], row, [Fraction(1, 3)] * 3], ["a", "b", "c"])
    assert chain.rounded_rows == {"b": pytest.approx(sum(row))}
    np.testing.assert_allclose(chain.P[1], np.divide(row, sum(row)))


@pytest.mark.parametrize(
    ("P", "message"),
    [
        ([[0.5, 0.5], [0.3, 0.3]], "state '1' sums to 0.6"),
        ([[0.5, 0.5], [0.333, 0.657]], "state '1' sums to 0.99"),
        ([[0, 0], [0.5, 0.5]], "state '0' sums to 0"),
        ([[1.5, -0.5], [0.5, 0.5]], "state '0' holds 1.5"),
        ([[0.6, 0.7], [0.4, 0.3]], "columns of this matrix sum to 1"),
        ([[0.6, 0.41], [0.4, 0.59]], "columns of this matrix sum to 1"),
        ([[0.33, 1, 0], [0.33, 0, 1], [0.33, 0, 0]], "columns of this matrix sum to 1"),
        ([[0.5, 0.5]], "1 rows and 2 columns"),
        (np.eye(MAX_STATES + 1), "at most 300"),
    ],
)
def test_a_bad_matrix_is_refused_with_its_cause(P, message):
    with pytest.raises(mc.InputError, match=message):
        mc.MarkovChain(P)


odd = st.one_of(
    st.none(),
    st.floats(),
    st.sampled_from([-1, 0, 1, 2, 10**30, "A", "x", [], [0.5, 0.5], [[1]], {}, b"1"]),
    hnp.arrays(float, hnp.array_shapes(min_dims=0, max_dims=3, min_side=0, max_side=2)),
)


@given(odd, odd)
def test_odd_arguments_give_a_result_or_a_message(a, b):
    chain = mc.preset_chain("lecture")
    for call in (
        lambda: mc.MarkovChain(a).stationary_distributions,
        lambda: mc.MarkovChain(np.eye(2), b).P,
        lambda: mc.metropolis_chain(a).stationary_distributions,
        lambda: mc.metropolis_chain([1, 2], b).P,
        lambda: mc.preset_chain(a).P,
        lambda: chain.evolve(a).distance,
        lambda: chain.evolve(3, b).distance,
        lambda: chain.simulate(a, n_walkers=2).crowd,
        lambda: chain.simulate(3, a).crowd,
        lambda: chain.simulate(3, 0, b).crowd,
    ):
        try:
            assert np.isfinite(call()).all()
        except mc.InputError as error:
            assert str(error).endswith(".")


def test_a_chain_that_arrives_in_a_fixed_number_of_steps_has_rate_zero():
    chain = mc.MarkovChain([[0, 1, 0], [0, 0, 1], [0, 0, 1]])
    assert chain.evolve(20).measured_rate == chain.second_eigenvalue == 0
