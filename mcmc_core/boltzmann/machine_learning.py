"""Learning in a Boltzmann machine: move each weight until the model's statistics meet the data's.

    d ln P / d w_ij = <x_i x_j>_data - <x_i x_j>_model

In the first mean the visible units are clamped to a row and the hidden ones are free; in the second all are
free. Since ``x_i x_i = x_i``, the diagonal of the same matrix is the gradient for the biases.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core import checks
from mcmc_core.arrays import Floats
from mcmc_core.boltzmann import units
from mcmc_core.boltzmann.likelihood import best_log_likelihood, independent_log_likelihood
from mcmc_core.boltzmann.machine import MAX_UNITS, BoltzmannMachine
from mcmc_core.boltzmann.machine_gibbs import run_chains
from mcmc_core.boltzmann.recipe import MAX_RATE
from mcmc_core.errors import InputError
from mcmc_core.randomness import Seed, generator

MAX_MACHINE_EPOCHS = 5_000
N_LEARNING_CHAINS = 200

_MOMENTUM = 0.9
_SWEEPS = 2  # of each chain, between updates
_HIDDEN_SD = 1.0  # hidden units that start alike stay alike, and near 0 their gradient is tiny


@dataclass(frozen=True, eq=False)
class BoltzmannTraining:
    """Entry ``t`` of each array holds after ``t`` updates. The visible units come first."""

    n_visible: int
    parameters: Floats  # (epoch + 1, unit, unit): W, with theta on the diagonal
    data_statistics: Floats  # like parameters: <x_i x_j>, with <x_i> on the diagonal
    model_statistics: Floats  # as learning saw them: exact or sampled
    log_likelihood: Floats  # always exact
    data_distribution: Floats  # (visible state,)
    upper_bound: float
    baseline: float

    @property
    def model(self) -> BoltzmannMachine:
        return BoltzmannMachine(*_weights_and_biases(self.parameters[-1]))

    @property
    def model_distribution(self) -> Floats:
        """The trained model's exact probability of each visible state."""
        return self.model.distribution().reshape(2**self.n_visible, -1).sum(axis=1)

    @property
    def largest_gap(self) -> Floats:
        """The largest difference between a statistic of the data and of the model, at each epoch."""
        return np.abs(self.data_statistics - self.model_statistics).max(axis=(1, 2)).round(12)


def train_boltzmann(
    rows: ArrayLike,
    n_hidden: int = 0,
    *,
    n_epochs: int = 1_000,
    rate: float | None = None,
    sampled: bool = False,
    progress: Callable[[float], object] | None = None,
    rng: Seed = None,
) -> BoltzmannTraining:
    """Gradient ascent on all ``rows`` at once.

    The model's statistics are exact sums, and the steps have momentum. If ``sampled``, they are means over
    Gibbs chains that are kept between updates. Momentum would outrun the chains, so the rate then starts
    higher (2 by default, not 0.3) and falls to 0.
    """
    data = units.binary_rows("rows", rows)
    n_visible, n_hidden = data.shape[1], checks.count("n_hidden", n_hidden, 0, MAX_UNITS)
    n_units = n_visible + n_hidden
    if not 2 <= n_units <= MAX_UNITS:
        raise InputError(
            f"{n_visible} columns and {n_hidden} hidden units make {n_units} units, but a Boltzmann machine "
            f"has 2 to {MAX_UNITS}. Change the number of columns or hidden units, or train an RBM."
        )
    n_epochs = checks.count("n_epochs", n_epochs, high=MAX_MACHINE_EPOCHS)
    sampled = checks.flag("sampled", sampled)
    checks.function("progress", progress, optional=True)
    rate = (2.0 if sampled else 0.3) if rate is None else checks.positive("rate", rate, MAX_RATE)
    random = generator(rng)

    states = units.all_states(n_units)
    shares = np.bincount(units.numbers_of(data), minlength=2**n_visible) / len(data)
    parameters = np.triu(random.normal(0, _HIDDEN_SD, (n_units, n_units)), 1)
    parameters[:, :n_visible] = 0
    parameters += parameters.T
    chains = units.numbers_of(units.draw(np.full((N_LEARNING_CHAINS, n_units), 0.5), random))
    velocity = np.zeros_like(parameters)
    history = []
    for epoch in range(n_epochs + 1):
        if np.abs(parameters).max() > units.MAX_WEIGHT:
            raise InputError(f"Learning diverged at epoch {epoch:,}. Lower the rate.")
        W, theta = _weights_and_biases(parameters)
        log_likelihood, p_data, p_model = _exact(W, theta, states, shares)
        positive = (states.T * p_data) @ states
        if sampled:
            u = random.random((N_LEARNING_CHAINS, _SWEEPS, n_units))
            chains = run_chains(W, theta, states, chains, np.arange(n_units), np.ones(_SWEEPS), u, False)[
                :, -1
            ]
            negative = states[chains].T @ states[chains] / len(chains)
            velocity = rate * (1 - epoch / n_epochs) * (positive - negative)
        else:
            negative = (states.T * p_model) @ states
            velocity = _MOMENTUM * velocity + rate * (positive - negative)
        history.append((parameters, positive, negative, log_likelihood))
        parameters = parameters + (velocity + velocity.T) / 2  # symmetric to the last bit
        if progress is not None and epoch % 100 == 0:
            progress(epoch / n_epochs)
    all_parameters, positives, negatives, curve = (np.array(column) for column in zip(*history, strict=True))
    bounds = best_log_likelihood(data), independent_log_likelihood(data)
    return BoltzmannTraining(n_visible, all_parameters, positives, negatives, curve, shares, *bounds)


def _exact(W: Floats, theta: Floats, states: Floats, shares: Floats) -> tuple[float, Floats, Floats]:
    """The mean log-likelihood, and each state's probability with the visible units clamped and free."""
    log_weights = (np.einsum("si,si->s", states @ W, states) / 2 + states @ theta).reshape(len(shares), -1)
    top = log_weights.max(axis=1, keepdims=True)
    weights = np.exp(log_weights - top)  # (visible state, hidden state)
    p_hidden = weights / weights.sum(axis=1, keepdims=True)
    log_visible = top[:, 0] + np.log(weights.sum(axis=1))
    log_visible -= units.log_sum_exp(log_visible)
    p_data, p_model = shares[:, None] * p_hidden, np.exp(log_visible)[:, None] * p_hidden
    return float(shares @ log_visible), p_data.ravel(), p_model.ravel()


def _weights_and_biases(parameters: Floats) -> tuple[Floats, Floats]:
    return parameters - np.diag(parameters.diagonal()), parameters.diagonal()
