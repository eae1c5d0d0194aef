"""The learning rule of an RBM.

    d ln P / d w_ij = <v_i P(h_j = 1 | v)>_data - <v_i h_j>_model

The first, *positive* term is a mean over a batch of rows. The second, *negative* term is what the methods
differ in. Contrastive divergence (Hinton 2002) takes it from ``k`` block Gibbs steps that start at the batch;
persistent CD (Tieleman 2008) from chains that are kept between updates; the exact gradient from a sum.
"""

from typing import NamedTuple

import numpy as np

from mcmc_core.arrays import Floats, Ints
from mcmc_core.boltzmann.enumeration import exact_means
from mcmc_core.boltzmann.layers import block_step, up
from mcmc_core.boltzmann.products import product
from mcmc_core.compiled import kernel


class Stretch(NamedTuple):
    """Some updates in a row. Update ``t`` learns from the rows ``order[ends[t] : ends[t + 1]]``."""

    order: Ints
    ends: Ints
    ks: Ints
    rates: Floats


class Weights(NamedTuple):
    """The parameters, laid out as in ``layers``, and how they move."""

    theta: Floats
    velocity: Floats
    momentum: float
    decay: float


@kernel
def contrastive_updates(
    weights: Weights, rows: Floats, stretch: Stretch, persistent: bool, v: Floats, p_h: Floats, noise: Ints
) -> tuple[Floats, Floats]:
    """``v`` is where the chains stand, and ``p_h`` its hidden probabilities. Returns both, moved on."""
    for t in range(len(stretch.rates)):
        batch = _batch(rows, stretch, t)
        p_data = up(batch, weights.theta)
        if not persistent:
            p_h = p_data
        for _ in range(stretch.ks[t]):
            _, _, v, p_h = block_step(p_h, weights.theta, noise)
        # positive - negative = batch' p_data / len(batch) - v' p_h / len(v), as a single product
        signed = _stacked(p_data, 1 / len(batch), p_h, -1 / len(v))
        climb(weights, product(_stacked(batch, 1.0, v, 1.0).T, signed), stretch.rates[t])
    return v, p_h


@kernel
def exact_updates(weights: Weights, rows: Floats, stretch: Stretch) -> None:
    for t in range(len(stretch.rates)):
        batch = _batch(rows, stretch, t)
        gradient = product(batch.T, up(batch, weights.theta))
        negative = exact_means(weights.theta.astype(np.float64))
        for i in range(gradient.shape[0]):
            for j in range(gradient.shape[1]):
                gradient[i, j] = gradient[i, j] / len(batch) - negative[i, j]
        climb(weights, gradient, stretch.rates[t])


@kernel
def climb(weights: Weights, gradient: Floats, rate: float) -> None:
    """``step = rate (gradient - decay W) + momentum * the last step``. The biases do not decay."""
    if weights.decay:
        for i in range(gradient.shape[0] - 1):
            for j in range(gradient.shape[1] - 1):
                gradient[i, j] -= np.float32(weights.decay) * weights.theta[i, j]
    theta, velocity, momentum = weights.theta.flat, weights.velocity.flat, np.float32(weights.momentum)
    for i in range(gradient.size):
        step = np.float32(rate) * gradient.flat[i]
        if momentum:
            velocity[i] = step = step + momentum * velocity[i]
        theta[i] += step


@kernel
def _batch(rows: Floats, stretch: Stretch, t: int) -> Floats:
    batch = np.empty((stretch.ends[t + 1] - stretch.ends[t], rows.shape[1]), np.float32)
    for row in range(len(batch)):
        chosen = rows[stretch.order[stretch.ends[t] + row]]
        for i in range(len(chosen)):
            batch[row, i] = chosen[i]
    return batch


@kernel
def _stacked(top: Floats, top_factor: float, bottom: Floats, bottom_factor: float) -> Floats:
    both = np.empty((len(top) + len(bottom), top.shape[1]), np.float32)
    for i in range(top.size):
        both.flat[i] = np.float32(top_factor) * top.flat[i]
    for i in range(bottom.size):
        both.flat[np.uint64(top.size + i)] = np.float32(bottom_factor) * bottom.flat[i]
    return both
