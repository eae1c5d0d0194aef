"""A Gibbs run, with the numbers behind every update."""

from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import NDArray

from mcmc_core import checks
from mcmc_core.arrays import Bools, Floats, Ints
from mcmc_core.chains import Chains
from mcmc_core.errors import InputError
from mcmc_core.gibbs_sampling.gaussian import normal_slices
from mcmc_core.lazy import cached_property
from mcmc_core.starts import log_densities
from mcmc_core.targets.target import Target

Scan = Literal["systematic", "random"]
SCANS: tuple[Scan, ...] = get_args(Scan)
GibbsMistake = Literal["simultaneous"]

MAX_REPLAYED = 20_000_000  # numbers in the replay of one chain


@dataclass(frozen=True, eq=False)
class GibbsRun(Chains):
    """``draws[c, t]`` follows sweep ``t``, whose update ``k`` drew the coordinate ``axes[c, t, k]``."""

    target: Target
    scan: Scan
    mistake: GibbsMistake | None
    starts: Floats  # (chain, dim)
    axes: Ints  # (chain, sweep, update), like the next
    drawn: Floats
    is_normal: Bools  # (dim,): whose conditional has a closed form
    evaluations: Ints  # (chain, sweep): of the density; a closed form counts as one
    slices: Floats | None  # (chain, sweep, update, 3). A Gaussian's are worked out only if they are asked for

    @property
    def log_areas(self) -> Floats:
        """(chain, sweep, update): the log of each slice's area."""
        return self._slices[..., 0]

    @property
    def extents(self) -> Floats:
        """(chain, sweep, update, 2): where each slice is not negligible."""
        return self._slices[..., 1:]

    @cached_property
    def _slices(self) -> Floats:
        if self.slices is not None:
            return self.slices
        given = np.concatenate([self.starts[:, None], self.draws[:, :-1]], axis=1).reshape(-1, self.dim)
        slices = []
        for axis, drawn in zip(*(a.reshape(-1, self.dim).T for a in (self.axes, self.drawn)), strict=True):
            slices.append(normal_slices(self.target, given, axis))
            if not self.mistake:
                given[np.arange(len(given)), axis] = drawn
        return np.stack(slices, axis=1).reshape(*self.draws.shape, 3)

    def step_statistics(self) -> dict[str, NDArray[Any]]:
        return {"evaluations": self.evaluations}

    def updates(self, chain: int = 0) -> "Updates":
        """One chain, update by update."""
        c = checks.count("chain", chain, low=0, high=self.n_chains - 1)
        axis, drawn = self.axes[c].ravel(), self.drawn[c].ravel()
        _check_replay(len(axis) * self.dim)
        rows = np.arange(len(axis))
        # Each coordinate holds its latest draw, or else its start.
        latest = np.maximum.accumulate((axis[:, None] == np.arange(self.dim)) * (rows[:, None] + 1), axis=0)
        path = np.vstack([self.starts[c], np.where(latest > 0, drawn[latest - 1], self.starts[c])])
        given = path[rows - rows % self.dim if self.mistake else rows]
        proposed = given.copy()
        proposed[rows, axis] = drawn
        return Updates(
            self.target,
            axis,
            path,
            given,
            proposed,
            self.log_areas[c].ravel(),
            self.extents[c].reshape(-1, 2),
        )


@dataclass(frozen=True, eq=False)
class Updates:
    """Update ``u`` cuts a slice along ``axis[u]`` through ``given[u]``, and draws ``proposed[u]`` from it."""

    target: Target
    axis: Ints
    path: Floats  # (update + 1, dim), from the start
    given: Floats  # (update, dim), like the next
    proposed: Floats
    log_area: Floats
    extent: Floats  # (update, 2)

    @property
    def log_p(self) -> Floats:
        """log p~ before and after each update, as (2, update)."""
        return log_densities(self.target, np.stack([self.given, self.proposed]))

    @property
    def log_q(self) -> Floats:
        """The log of the conditional density at the old and the new value, as (2, update)."""
        with np.errstate(invalid="ignore"):
            return self.log_p - self.log_area

    def conditionals(self, windows: Floats, n_points: int) -> Floats:
        """Each conditional density at ``n_points`` even steps across its window, (update, 2)."""
        _check_replay(self.given.size * checks.count("n_points", n_points, low=2))
        points = np.repeat(self.given[:, None], n_points, axis=1)
        points[np.arange(len(points)), :, self.axis] = np.linspace(
            windows[:, 0], windows[:, 1], n_points, axis=1
        )
        with np.errstate(all="ignore"):
            densities = np.exp(log_densities(self.target, points) - self.log_area[:, None])
        return np.where(np.isfinite(densities), densities, 0)


def _check_replay(size: int) -> None:
    if size > MAX_REPLAYED:
        raise InputError(f"A replay may hold at most {MAX_REPLAYED:,} numbers. Take fewer sweeps.")
