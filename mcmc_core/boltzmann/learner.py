"""An RBM while it learns, and the record of one of its updates. The rule itself is in ``updates``."""

from dataclasses import dataclass

import numpy as np

from mcmc_core.arrays import Floats, Ints
from mcmc_core.boltzmann import enumeration
from mcmc_core.boltzmann.layers import block_step, new_noise, parts_of, theta_of, up
from mcmc_core.boltzmann.rbm import RBM
from mcmc_core.boltzmann.recipe import Recipe
from mcmc_core.boltzmann.updates import Stretch, Weights, contrastive_updates, exact_updates
from mcmc_core.lazy import cached_property

N_SHOWN = 12  # the rows and chains that a record keeps

_STEPS_FOR_SHOW = 20
_LARGE = 20_000  # weights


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


class Learner:
    """The parameters and chains while they change. Rows and chains end in a unit that is always on."""

    def __init__(
        self, W: Floats, b: Floats, c: Floats, particles: Floats, recipe: Recipe, rng: np.random.Generator
    ) -> None:
        self.theta = theta_of(W, b, c).astype(np.float32)
        self.weights = Weights(self.theta, np.zeros_like(self.theta), recipe.momentum, recipe.weight_decay)
        self.recipe = recipe
        self.n_particles = len(particles)
        self.noise = new_noise(rng)
        self.v, self.p_h = particles, up(particles, self.theta)  # where the last chains ended

    def parameters(self) -> tuple[Floats, Floats, Floats]:
        """Copies of ``W``, ``b`` and ``c``."""
        return parts_of(self.theta)

    def particles(self, n: int) -> Floats:
        """Where the first chains stand. The exact gradient needs none, so its chains run only for show."""
        if self.recipe.method == "exact":
            self.p_h = up(self.v, self.theta)
            for _ in range(_STEPS_FOR_SHOW):
                _, _, self.v, self.p_h = block_step(self.p_h, self.theta, self.noise)
        return self.v[: min(n, self.n_particles), :-1].astype(np.float64)

    def update(self, rows: Floats, stretch: Stretch) -> None:
        """Move the parameters one step for each batch of the stretch."""
        if self.recipe.method == "exact":
            exact_updates(self.weights, rows, stretch)
        else:
            # A large model's time goes into its products, and from Python those can skip the zeros.
            loop = contrastive_updates.py_func if self.theta.size >= _LARGE else contrastive_updates  # type: ignore[attr-defined]
            self.v, self.p_h = loop(
                self.weights, rows, stretch, self.recipe.method == "pcd", self.v, self.p_h, self.noise
            )

    def recorded_update(self, rows: Floats, single: Stretch, update: int) -> LearningStep:
        """The same for a stretch of one update, with everything that went into it."""
        batch, rate, before = rows[single.order], float(single.rates[0]), self.theta.copy()
        model, p_data = RBM(*self.parameters()), up(batch, before)
        carried = self.recipe.momentum * self.weights.velocity - rate * self.recipe.weight_decay * before
        chain = self._chain_to_come(batch, p_data, single.ks[0])
        self.update(rows, single)
        if self.recipe.method == "exact":
            negative = enumeration.model_means(model.W, model.b, model.c)[0]
        else:
            negative = (self.v.T @ self.p_h / len(self.v))[:-1, :-1]
        v, p_h, h, p_v = (np.array([layer[:N_SHOWN, :-1] for layer in chain[first::4]]) for first in range(4))
        return LearningStep(
            update=update,
            epoch=update // self.recipe.n_batches + 1,
            rate=rate,
            batch=single.order,
            p_data=p_data[:N_SHOWN, :-1],
            v=v,
            p_h=p_h,
            h=h,
            p_v=p_v,
            model=model,
            positive=(batch.T @ p_data / len(batch))[:-1, :-1],
            negative=negative,
            carried=carried[:-1, :-1],
            change=(self.theta - before)[:-1, :-1],
        )

    def _chain_to_come(self, batch: Floats, p_data: Floats, k: int) -> list[Floats]:
        """The next update's v0, p(h0), h0, p(v1), v1, p(h1) and on, from a copy of its random bits."""
        if self.recipe.method == "exact":
            return []
        chain, noise = (
            [self.v, self.p_h] if self.recipe.method == "pcd" else [batch, p_data],
            self.noise.copy(),
        )
        for _ in range(k):
            chain += block_step(chain[-1], self.theta, noise)
        return chain
