"""A refusal names its cause."""

import numpy as np
import pytest

import mcmc_core as mc

ROWS = [[0, 1], [1, 1], [1, 0]]
RBM = mc.RBM([[1, -1], [2, 0]], [0, 0], [0, 0])
MACHINE = mc.BoltzmannMachine([[0, 1], [1, 0]], [0, 0])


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
        (lambda: mc.BinaryTable(ROWS, row_names=("a", "b")), "list of 3 names"),
        (lambda: mc.BinaryTable([[0, 2]]), "only 0 and 1"),
    ],
)
def test_a_refusal_names_the_cause(call, words):
    with pytest.raises(mc.InputError, match=words):
        call()
