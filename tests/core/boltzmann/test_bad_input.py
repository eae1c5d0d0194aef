"""Whatever one argument is, the outcome is a result or an InputError."""

import contextlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mcmc_core as mc

ROWS = [[0, 1], [1, 1], [1, 0]]
RBM = mc.RBM([[1, -1], [2, 0]], [0, 0], [0, 0])
MACHINE = mc.BoltzmannMachine([[0, 1], [1, 0]], [0, 0])
DBN = mc.train_dbn(ROWS, [0, 1, 1], (2, 2), n_epochs=1, rng=0).model
RECIPE = {"method": "cd", "k": 1, "n_epochs": 2, "batch_size": 2, "n_chains": 2, "rate": 0.1, "decay": True}

CALLS = [
    (mc.RBM, {"W": RBM.W, "b": RBM.b, "c": RBM.c, "names": None, "image_shape": None}),
    (RBM.energy, {"v": ROWS, "h": ROWS}),
    (RBM.p_hidden, {"v": ROWS}),
    (RBM.p_visible, {"h": ROWS}),
    (RBM.log_likelihood, {"rows": ROWS}),
    (RBM.reconstruction_error, {"rows": ROWS}),
    (RBM.gradient, {"rows": ROWS}),
    (RBM.ais_log_partition, {"n_chains": 3, "n_temperatures": 3, "rows": ROWS, "rng": 0}),
    (
        mc.train_rbm,
        {"rows": ROWS, "n_hidden": 2, "held_out": ROWS, "n_checkpoints": 1, "momentum": 0} | RECIPE,
    ),
    (mc.block_gibbs_sample, {"model": RBM, "n_steps": 2, "start": [0, 1], "clamped": [0, 1], "n_chains": 2}),
    (mc.exact_marginals, {"model": RBM, "v": [0, 1], "clamped": [0, 1]}),
    (mc.product_of_experts, {"model": RBM, "h": [0, 1]}),
    (mc.best_log_likelihood, {"rows": ROWS}),
    (mc.independent_log_likelihood, {"rows": ROWS, "held_out": ROWS}),
    (mc.BoltzmannMachine, {"W": MACHINE.W, "theta": [0, 0]}),
    (mc.BoltzmannMachine.storing, {"patterns": ROWS}),
    (MACHINE.distribution, {"temperature": 1, "clamped": None}),
    (
        mc.boltzmann_gibbs,
        {"machine": MACHINE, "n_sweeps": 2, "temperature": 1, "cool_to": 1, "clamped": None, "start": None},
    ),
    (mc.train_boltzmann, {"rows": ROWS, "n_hidden": 1, "n_epochs": 2, "rate": 1, "sampled": False}),
    (mc.train_dbn, {"rows": ROWS, "labels": [0, 1, 1], "layers": (2, 2), "n_epochs": 1}),
    (DBN.generate, {"labels": 0, "n_steps": 2, "n_chains": 2}),
    (DBN.round_trip, {"rows": ROWS}),
    (DBN.accuracy, {"rows": ROWS, "labels": [0, 1, 1]}),
    (mc.bars_and_stripes, {"side": 2}),
    (mc.movie_table().split, {"share": 0.5}),
    (mc.read_binary_table, {"source": b"a,b\n0,2\n1,5\n", "threshold": 1}),
]
ODD = [
    *(np.nan, np.inf, -1, 0, 0.5, 1, 1e12, 1e308, "1", True, {0: 2}, {9: 1}, {0: np.nan}, b""),
    *(
        [],
        [[]],
        [np.nan, 1],
        [1, 1],
        [[1], [0, 1]],
        [[1e300, 0], [0, 0]],
        np.ones((2, 2, 2)),
        np.ones((5, 2)),
    ),
    np.broadcast_to(0.0, (10**6, 10**5)),
]


@settings(max_examples=1500)
@given(st.sampled_from([(f, valid, name) for f, valid in CALLS for name in valid]), st.sampled_from(ODD))
def test_an_odd_argument_is_used_or_refused(call, odd):
    function, valid, name = call
    with contextlib.suppress(mc.InputError):
        result = function(**valid | {name: odd})
        if isinstance(result, float | np.ndarray):
            assert np.isfinite(result).all()


@pytest.mark.parametrize(("function", "valid"), CALLS)
def test_the_valid_calls_are_valid(function, valid):
    assert function(**valid) is not None


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: mc.train_rbm(mc.binary_digits(), 1000, n_epochs=50_000), "as long as the limit"),
        (lambda: mc.train_rbm(mc.binary_digits(), 21, method="exact"), "at most 20 units"),
        (lambda: mc.train_rbm(ROWS, epochs=3), "no setting called 'epochs'"),
        (lambda: mc.RBM(np.zeros((21, 21)), np.zeros(21), np.zeros(21)).log_partition(), "ais_log_partition"),
        (lambda: mc.block_gibbs_sample(RBM, 100_000, n_chains=1000), "fewer steps"),
        (lambda: mc.BoltzmannMachine([[0, 1], [2, 0]], [0, 0]), "units 1 and 2"),
        (lambda: mc.boltzmann_gibbs(MACHINE, clamped={0: 1, 1: 1}), "Every unit is clamped"),
        (lambda: mc.train_boltzmann(mc.bars_and_stripes()), "2 to 12"),
    ],
)
def test_a_refusal_names_the_cause(call, words):
    with pytest.raises(mc.InputError, match=words):
        call()
