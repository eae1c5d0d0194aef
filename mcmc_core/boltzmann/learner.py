"""One step of learning in an RBM: the Markov chain inside it, and the change that it makes.

    d ln P / d w_ij = <v_i P(h_j = 1 | v)>_data - <v_i h_j>_model

The first, *positive* term is a mean over a batch of rows. The second, *negative* term is what the methods
differ in. Contrastive divergence (Hinton 2002) takes it from ``k`` block Gibbs steps that start at the batch;
persistent CD (Tieleman 2008) from chains that are kept between updates; the exact gradient from a sum.

A bias is a weight to a unit that is always on. So each layer gets such a unit at its end, and one matrix
``theta = [[W, b], [c', 0]]`` holds every parameter.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mcmc_core.arrays import Floats, Ints
from mcmc_core.boltzmann import enumeration
from mcmc_core.boltzmann.rbm import RBM
from mcmc_core.boltzmann.recipe import Recipe
from mcmc_core.compiled import kernel

N_SHOWN = 12  # the rows and chains that a record keeps

_STEPS_FOR_SHOW = 20


@dataclass(frozen=True, eq=False)
class LearningStep:
    """One real update, in slow motion. The statistics cover the whole batch, the chains its first rows.

    ``v[0]`` is the batch for CD, and where the chains were left for persistent CD, whose ``p_h[0]`` dates
    from then too. ``h[t]`` is drawn from ``p_h[t]``, and ``v[t + 1]`` from ``p_v[t]``. The exact gradient
    runs no chain, and leaves these four empty.
    """

    update: int  # counted from 0
    epoch: int  # counted from 1
    rate: float
    batch: Ints  # the rows' numbers
    p_data: Floats  # (row, hidden): P(h = 1 | row)
    v: Floats  # (k + 1, chain, visible)
    p_h: Floats  # (k + 1, chain, hidden)
    h: Floats  # (k, chain, hidden)
    p_v: Floats  # (k, chain, visible)
    model: RBM  # before the update
    positive: Floats  # (visible, hidden), like the rest
    negative: Floats
    carried: Floats  # what momentum and weight decay add
    change: Floats  # rate * (positive - negative) + carried

    @property
    def largest_change(self) -> tuple[int, int]:
        """The visible and the hidden unit whose weight moves most."""
        return divmod(int(np.abs(self.change).argmax()), self.model.n_hidden)

    @cached_property
    def exact_negative(self) -> Floats:
        """What ``negative`` stands in for: ``<v h'>`` under the model."""
        return enumeration.model_means(self.model.W, self.model.b, self.model.c)[0]

    @property
    def agreement(self) -> float:
        """The cosine between this update's gradient and the batch's exact one; NaN if either is 0."""
        used, exact = self.positive - self.negative, self.positive - self.exact_negative
        lengths = float(np.linalg.norm(used) * np.linalg.norm(exact))
        return float(np.sum(used * exact)) / lengths if lengths else np.nan


def with_on_unit(rows: Floats) -> Floats:
    """The rows in single precision, each ending in a 1."""
    extended = np.ones((len(rows), rows.shape[1] + 1), dtype=np.float32)
    extended[:, :-1] = rows
    return extended


class Learner:
    """The parameters and chains while they change. Call it under ``np.errstate(over="ignore")``."""

    def __init__(
        self, W: Floats, b: Floats, c: Floats, particles: Floats, recipe: Recipe, rng: np.random.Generator
    ) -> None:
        self.theta = np.block([[W, b[:, None]], [c, 0]]).astype(np.float32)
        self.velocity = np.zeros_like(self.theta)
        self.recipe = recipe
        self.n_particles = len(particles)
        self.bits = np.random.SFC64(rng.integers(2**63))
        with np.errstate(over="ignore"):
            self.v, self.p_h = particles, self.up(particles)  # where the last chains ended

    def parameters(self) -> tuple[Floats, Floats, Floats]:
        """Copies of ``W``, ``b`` and ``c``."""
        theta = self.theta.astype(np.float64)
        return theta[:-1, :-1], theta[:-1, -1], theta[-1, :-1]

    def particles(self, n: int) -> Floats:
        """Where the first chains stand. The exact gradient needs none, so its chains run only for show."""
        if self.recipe.method == "exact":
            with np.errstate(over="ignore"):
                for _ in range(_STEPS_FOR_SHOW):
                    self.v = self.draw(self.down(self.draw(self.up(self.v))))
        return self.v[: min(n, self.n_particles), :-1].astype(np.float64)

    def up(self, v: Floats) -> Floats:
        """``P(h = 1 | v)``."""
        return _probabilities(v.dot(self.theta))

    def down(self, h: Floats) -> Floats:
        """``P(v = 1 | h)``."""
        return _probabilities(h.dot(self.theta.T))

    def draw(self, p: Floats) -> Floats:
        """Switch each unit on with probability ``p``. One 64-bit random number serves two units."""
        on = np.empty_like(p)
        _compare(self.bits.random_raw((p.size + 1) // 2).view(np.uint32), p, on)
        return on

    def update(self, batch: Floats, k: int, rate: float, chain: list[Floats] | None = None) -> None:
        """Move the parameters one step. A ``chain`` list receives v0, p(h0), h0, p(v1), v1, p(h1) and on."""
        p_data = self.up(batch)
        step: Floats
        if self.recipe.method == "exact":
            step = (batch.T @ p_data / len(batch) - self.exact_negative()) * rate
        else:
            v, p_h = (self.v, self.p_h) if self.recipe.method == "pcd" else (batch, p_data)
            if chain is not None:
                chain += [v, p_h]
            for _ in range(k):
                h = self.draw(p_h)
                p_v = self.down(h)
                v = self.draw(p_v)
                p_h = self.up(v)
                if chain is not None:
                    chain += [h, p_v, v, p_h]
            self.v, self.p_h = v, p_h
            # rate * (positive - negative), as a single product
            signed = np.concatenate([p_data * (rate / len(batch)), p_h * (-rate / len(v))])
            step = np.concatenate([batch, v]).T.dot(signed)
        if self.recipe.weight_decay:
            step[:-1, :-1] -= rate * self.recipe.weight_decay * self.theta[:-1, :-1]
        if self.recipe.momentum:
            self.velocity *= self.recipe.momentum
            self.velocity += step
            step = self.velocity
        self.theta += step

    def exact_negative(self) -> Floats:
        """``<v h'>`` under the model, laid out like ``theta``."""
        vh, v, h = enumeration.model_means(*self.parameters())
        negative = np.ones_like(self.theta)
        negative[:-1, :-1], negative[:-1, -1], negative[-1, :-1] = vh, v, h
        return negative

    def recorded_update(self, rows: Floats, batch: Ints, k: int, rate: float, update: int) -> LearningStep:
        """The same ``update`` on ``rows[batch]``, with everything that went into it."""
        before, p_data = self.theta.copy(), self.up(rows[batch])
        model = RBM(*self.parameters())
        carried = self.recipe.momentum * self.velocity - rate * self.recipe.weight_decay * before
        exact = self.exact_negative() if self.recipe.method == "exact" else None
        chain: list[Floats] = []
        self.update(rows[batch], k, rate, chain)
        v, p_h, h, p_v = (np.array([layer[:N_SHOWN, :-1] for layer in chain[first::4]]) for first in range(4))
        return LearningStep(
            update=update,
            epoch=update // self.recipe.n_batches + 1,
            rate=rate,
            batch=batch,
            p_data=p_data[:N_SHOWN, :-1],
            v=v,
            p_h=p_h,
            h=h,
            p_v=p_v,
            model=model,
            positive=(rows[batch].T @ p_data / len(batch))[:-1, :-1],
            negative=(self.v.T @ self.p_h / len(self.v) if exact is None else exact)[:-1, :-1],
            carried=carried[:-1, :-1],
            change=(self.theta - before)[:-1, :-1],
        )


def _probabilities(inputs: Floats) -> Floats:
    """The sigmoid, in place. Where ``exp`` overflows, the result is rightly 1."""
    _from_odds(np.exp(inputs, out=inputs))
    return inputs


# A batch is small, so NumPy's cost per call would exceed the arithmetic. These kernels each replace several.


@kernel
def _from_odds(odds: Floats) -> None:
    """Turn odds into probabilities, and hold the last unit on."""
    one = np.float32(1)
    for row in range(odds.shape[0]):
        for unit in range(odds.shape[1]):
            odds[row, unit] = one - one / (one + odds[row, unit])
        odds[row, -1] = one


@kernel
def _compare(bits: Ints, p: Floats, on: Floats) -> None:
    """``u < p``, where ``u`` takes as many random bits as single precision holds."""
    for row in range(p.shape[0]):
        for unit in range(p.shape[1]):
            u = np.float32(np.int32(bits[np.uint64(row * p.shape[1] + unit)] >> 8)) * np.float32(2.0**-24)
            on[row, unit] = u < p[row, unit]
