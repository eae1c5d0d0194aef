"""Using a trained RBM: block Gibbs sampling, and the exact answers that it should approach.

With some visible units clamped, the chain samples the others given those: it completes a picture or
recommends a movie. With none clamped, it dreams.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core import checks
from mcmc_core.arrays import Bools, Floats
from mcmc_core.boltzmann import enumeration, units
from mcmc_core.boltzmann.products import product
from mcmc_core.boltzmann.rbm import RBM
from mcmc_core.boltzmann.units import chance
from mcmc_core.compiled import kernel
from mcmc_core.diagnostics.verdict import Diagnosis, diagnose
from mcmc_core.errors import InputError
from mcmc_core.lazy import cached_property
from mcmc_core.randomness import Seed, streams

MAX_BLOCK_STEPS = 100_000
MAX_BLOCK_CHAINS = 1_000
MAX_BLOCK_DRAWS = 10_000_000  # steps x chains x units


@dataclass(frozen=True, eq=False)
class BlockGibbsRun:
    """At step ``t``, ``h`` is drawn from ``p_h``, given the ``v`` before; then ``v`` from ``p_v``."""

    model: RBM
    start: Floats  # (chain, visible)
    clamped: Bools  # (visible,)
    p_h: Floats  # (chain, step, hidden)
    h: Bools
    p_v: Floats  # (chain, step, visible); a clamped unit's is its value
    v: Bools

    @cached_property
    def exact(self) -> tuple[Floats, Floats] | None:
        """The ``exact_marginals`` that the chains should approach."""
        agreed = (self.start == self.start[0])[:, self.clamped].all()
        return exact_marginals(self.model, self.start[0], self.clamped) if agreed else None

    def running_means(self) -> tuple[Floats, Floats]:
        """Estimates of ``P(v_i = 1)`` and ``P(h_j = 1)`` after each step, shape (step, unit).

        Each is a mean of probabilities over all chains, and over the later half of the steps so far.
        """
        ends = np.arange(1, self.p_v.shape[1] + 1)
        v, h = (np.insert(p.mean(axis=0).cumsum(axis=0), 0, 0, axis=0) for p in (self.p_v, self.p_h))
        lengths = (ends - ends // 2)[:, None]
        return (v[ends] - v[ends // 2]) / lengths, (h[ends] - h[ends // 2]) / lengths

    def free_energies(self) -> Floats:
        """``F(v)`` at the start and after each step, shape (chain, step + 1)."""
        return np.array(
            [self.model.free_energy(np.vstack(pair)) for pair in zip(self.start, self.v, strict=True)]
        )

    def diagnose_unit(self, i: int, name: str) -> Diagnosis:
        """The estimate of ``P(v_i = 1)``. Like those below, it uses the later half of the steps."""
        i = checks.count("The unit's number", i, 0, self.model.n_visible - 1)
        return diagnose(self._later(self.p_v)[..., i], self.exact and float(self.exact[0][i]), name)

    def diagnose_units_on(self) -> Diagnosis:
        """The estimate of how many visible units are on."""
        exact = self.exact and float(self.exact[0].sum())
        return diagnose(self._later(self.v).sum(axis=2), exact, "the number of units on")

    def diagnose_matches(self, rows: ArrayLike) -> Diagnosis:
        """The estimate of how often a draw is one of ``rows``."""
        table = units.binary_rows("rows", rows, self.model.n_visible)
        keys, first = np.unique(units.row_keys(table), return_index=True)
        is_exact = self.model.is_tractable and not self.clamped.any()
        exact = float(np.exp(self.model.log_probability(table[first])).sum()) if is_exact else None
        return diagnose(
            np.isin(units.row_keys(self._later(self.v)), keys), exact, "the share of training rows"
        )

    @staticmethod
    def _later(values: np.ndarray) -> np.ndarray:
        return values[:, values.shape[1] // 2 :]


def block_gibbs_sample(
    model: RBM,
    n_steps: int = 200,
    *,
    start: ArrayLike | None = None,
    clamped: ArrayLike | None = None,
    n_chains: int = 4,
    rng: Seed = None,
) -> BlockGibbsRun:
    """Alternate ``h ~ P(h | v)`` and ``v ~ P(v | h)``.

    ``start`` is one row, or one for each chain; without it the chains start from noise. The visible units
    marked in ``clamped`` keep their starting values.
    """
    units.check_kind("model", model, RBM)
    n_steps = checks.count("n_steps", n_steps, high=MAX_BLOCK_STEPS)
    n_chains = checks.count("n_chains", n_chains, high=MAX_BLOCK_CHAINS)
    n_draws = n_steps * n_chains * (model.n_visible + model.n_hidden)
    if n_draws > MAX_BLOCK_DRAWS:
        raise InputError(
            f"Steps x chains x units is {n_draws:,}, and the limit is {MAX_BLOCK_DRAWS:,}. "
            "Use fewer steps or chains."
        )
    start_rng, hidden_rng, visible_rng = streams(rng, 3)
    held = (
        np.zeros(model.n_visible, bool)
        if clamped is None
        else units.mask("clamped", clamped, model.n_visible)
    )
    if start is None:
        if held.any():
            raise InputError("Clamped units need values. Give them in start.")
        start = start_rng.random((n_chains, model.n_visible)) < 0.5
    first = units.binary_rows("start", start, model.n_visible)
    if len(first) not in (1, n_chains):
        raise InputError(f"start has {len(first)} rows. Give one, or one for each of the {n_chains} chains.")
    first = np.broadcast_to(first, (n_chains, model.n_visible))

    # A clamped unit gets a bias so large that its probability is exactly its value.
    b = np.where(held, np.where(first == 1, np.inf, -np.inf), model.b)
    c = np.tile(model.c, (n_chains, 1))
    # These start as uniform numbers, which draw_layer replaces.
    p_h, p_v = hidden_rng.random((n_steps, *c.shape)), visible_rng.random((n_steps, *b.shape))
    h, v = np.empty(p_h.shape, bool), np.empty(p_v.shape, bool)
    up, down, visible = model.W.copy(), model.W.T.copy(), first.copy()
    for t in range(n_steps):
        hidden = draw_layer(product(visible, up), c, p_h[t], h[t])
        visible = draw_layer(product(hidden, down), b, p_v[t], v[t])
    by_chain: list[np.ndarray] = [array.swapaxes(0, 1) for array in (p_h, h, p_v, v)]
    return BlockGibbsRun(model, first, held, *by_chain)


@kernel
def draw_layer(inputs: Floats, biases: Floats, uniforms: Floats, on: Bools) -> Floats:
    """Switch each unit on if ``u < p``. Each ``p`` takes the place of its ``u``, each state of its input."""
    x, bias, u, is_on = inputs.flat, biases.flat, uniforms.flat, on.flat
    for i in range(inputs.size):
        p = chance(float(x[i] + bias[i]))
        x[i] = is_on[i] = u[i] < p
        u[i] = p
    return inputs


def exact_marginals(
    model: RBM, v: ArrayLike | None = None, clamped: ArrayLike | None = None
) -> tuple[Floats, Floats] | None:
    """``P(v_i = 1)`` and ``P(h_j = 1)`` given the ``clamped`` units of ``v``; None if too large to sum.

    Clamping leaves a smaller RBM, in which the clamped units have become part of the hidden biases.
    """
    units.check_kind("model", model, RBM)
    nothing = np.zeros(model.n_visible)
    if (v is None) != (clamped is None):
        raise InputError("Give both v and clamped, or neither.")
    held = units.mask("clamped", nothing if clamped is None else clamped, model.n_visible)
    p_v = (units.mask("v", nothing if v is None else v, model.n_visible) & held).astype(np.float64)
    if min(int((~held).sum()), model.n_hidden) > enumeration.MAX_EXACT_UNITS:
        return None
    if held.all():
        return p_v, model.p_hidden(p_v)
    _, p_v[~held], p_h = enumeration.model_means(model.W[~held], model.b[~held], model.hidden_input(p_v))
    return p_v, p_h


def product_of_experts(model: RBM, h: ArrayLike) -> tuple[Floats, Floats]:
    """Each active hidden unit's own ``P(v_i = 1)``, and the product as they join in one by one.

    Both have shape (1 + active units, visible), and begin with the visible biases. Each expert multiplies
    a unit's odds by ``exp(w_ij)``, so the last product is ``P(v = 1 | h)``.
    """
    units.check_kind("model", model, RBM)
    log_odds = np.vstack([model.b, model.W.T[units.mask("h", h, model.n_hidden)]])
    return units.sigmoid(log_odds), units.sigmoid(log_odds.cumsum(axis=0))
