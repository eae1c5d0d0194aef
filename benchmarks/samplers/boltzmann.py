"""RBMs beside scikit-learn's, a Boltzmann machine beside D-Wave's sampler, and the exact ln Z beside NumPy.

A deep belief network is trained and sampled by the same loops as an RBM.
"""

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
    yield _block_gibbs("digits", digits, n_hidden=16, n_chains=4, n_steps=2_000)
    yield _block_gibbs("digits", digits, n_hidden=64, n_chains=50, n_steps=500)
    yield _block_gibbs("784 visible", large[:2_000], n_hidden=256, n_chains=50, n_steps=100)
    yield _machine_gibbs(n_units=4, n_sweeps=1_000, n_chains=4)
    yield _machine_gibbs(n_units=12, n_sweeps=1_000, n_chains=4)
    yield _machine_gibbs(n_units=12, n_sweeps=100_000, n_chains=4)
    yield _machine_gibbs(n_units=12, n_sweeps=200, n_chains=200, cool_to=0.3)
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


def _block_gibbs(name: str, table: np.ndarray, n_hidden: int, n_chains: int, n_steps: int) -> Race:
    """The same trained weights, in double precision. Only our side records the probabilities."""
    from sklearn.neural_network import BernoulliRBM

    peer = BernoulliRBM(n_hidden, learning_rate=0.02, n_iter=3, random_state=0).fit(table.astype(float))
    model = mc.RBM(peer.components_.T, peer.intercept_visible_, peer.intercept_hidden_)

    def with_peer() -> None:
        v = table[:n_chains]
        for _ in range(n_steps):
            v = peer.gibbs(v)

    ours, theirs = best_times(
        lambda: mc.block_gibbs_sample(model, n_steps, start=table[:n_chains], n_chains=n_chains, rng=0),
        with_peer,
    )
    task = f"RBM block Gibbs, {name}, {n_hidden} hidden, {n_chains} chains"
    return Race(task, "step", ours / n_steps, "scikit-learn", theirs / n_steps)


def _machine_gibbs(n_units: int, n_sweeps: int, n_chains: int, cool_to: float | None = None) -> Race:
    """Sweeps in order, by the Gibbs rule. The peer keeps only a chain's last state; we keep every sweep."""
    import dimod
    from dwave.samplers import SimulatedAnnealingSampler

    rng = np.random.default_rng(0)
    upper, theta = np.triu(rng.normal(size=(n_units, n_units)), 1), rng.normal(size=n_units)
    machine, temperature = mc.BoltzmannMachine(upper + upper.T, theta), 1 if cool_to is None else 10
    energy, peer = dimod.BinaryQuadraticModel(-theta, -upper, 0, "BINARY"), SimulatedAnnealingSampler()
    betas = 1 / np.geomspace(temperature, cool_to or temperature, n_sweeps)
    ours, theirs = best_times(
        lambda: mc.boltzmann_gibbs(
            machine, n_sweeps, temperature=temperature, cool_to=cool_to, n_chains=n_chains, rng=0
        ),
        lambda: peer.sample(
            energy,
            num_reads=n_chains,
            beta_schedule_type="custom",
            beta_schedule=betas,
            proposal_acceptance_criteria="Gibbs",
            seed=0,
        ),
    )
    task = f"Boltzmann machine, {n_units} units, {n_chains} × {n_sweeps:,} sweeps" + ", cooled" * bool(
        cool_to
    )
    n_updates = n_units * n_sweeps * n_chains
    return Race(task, "update", ours / n_updates, "dwave-samplers", theirs / n_updates)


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
