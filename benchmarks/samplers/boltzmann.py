"""Persistent CD beside scikit-learn's BernoulliRBM, and the exact ln Z beside plain NumPy."""

from collections.abc import Iterator

import numpy as np

import mcmc_core as mc
from benchmarks.race import Race, best_times
from mcmc_core.arrays import Floats
from mcmc_core.boltzmann.units import all_states, log_sum_exp, softplus


def races() -> Iterator[Race]:
    digits = mc.binary_digits().rows
    large = np.random.default_rng(0).random((10_000, 784)) < 0.13  # as much ink as MNIST has
    yield _persistent_cd("digits", digits, n_hidden=16, batch_size=10, n_epochs=10)
    yield _persistent_cd("digits", digits, n_hidden=64, batch_size=32, n_epochs=20)
    yield _persistent_cd("10,000x784", large, n_hidden=256, batch_size=10, n_epochs=1)  # the peer's sizes
    yield _persistent_cd("10,000x784", large, n_hidden=128, batch_size=64, n_epochs=4)
    yield _log_partition()


def _persistent_cd(name: str, table: np.ndarray, n_hidden: int, batch_size: int, n_epochs: int) -> Race:
    """The same algorithm on both sides: single precision, one chain per row of a batch, and no curves."""
    from sklearn.neural_network import BernoulliRBM

    rows = table.astype(np.float32)
    peer = BernoulliRBM(n_hidden, batch_size=batch_size, n_iter=n_epochs, learning_rate=0.02, random_state=0)
    ours, theirs = best_times(
        lambda: mc.train_rbm(
            rows,
            n_hidden,
            method="pcd",
            n_epochs=n_epochs,
            batch_size=batch_size,
            n_chains=batch_size,
            rate=0.02,
            momentum=0,
            n_checkpoints=0,
            rng=0,
        ),
        lambda: peer.fit(rows),
        rounds=3,
    )
    task = f"Persistent CD, {name}, {n_hidden} hidden, batches of {batch_size}"
    return Race(task, "epoch", ours / n_epochs, "scikit-learn", theirs / n_epochs)


def _log_partition() -> Race:
    rng = np.random.default_rng(0)
    W, b, c = rng.normal(size=(64, 20)), rng.normal(size=64), rng.normal(size=20)
    states = all_states(10)
    heads, tails = states @ W[:, :10].T + b, states @ W[:, 10:].T

    def with_numpy() -> float:
        sums: Floats = np.array([softplus(head + tails).sum(axis=1) for head in heads])
        return log_sum_exp(sums + (states @ c[:10])[:, None] + states @ c[10:])

    ours, theirs = best_times(lambda: mc.RBM(W, b, c).log_partition(), with_numpy, rounds=2)
    return Race("Exact ln Z of an RBM, 2^20 states, 64 visible", "sum", ours, "NumPy", theirs)
