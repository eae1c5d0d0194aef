"""Measuring an RBM in the course of its training."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mcmc_core import checks
from mcmc_core.arrays import Floats
from mcmc_core.boltzmann.annealing import anneal, default_temperatures
from mcmc_core.boltzmann.enumeration import MAX_EXACT_UNITS, exact_work, log_partition
from mcmc_core.boltzmann.rbm import RBM, free_energies, squared_error
from mcmc_core.boltzmann.recipe import CALL_COST, EXACT_TERM_COST, MAX_TRAINING_WORK, UNIT_COST
from mcmc_core.errors import InputError
from mcmc_core.estimate import Estimate

MAX_CHECKPOINTS = 200

_CHECKPOINTS = range(4, 41)  # by default, as many of these as fit into the work below
_DEFAULT_WORK = 6e10
_AIS_CHAINS = 100
_QUICK_AIS = 10  # before the last checkpoint, annealing uses so many times fewer temperatures
_CELLS_AT_ONCE = 2**19


@dataclass(frozen=True, eq=False)
class Checkpoint:
    """The model after so many updates. Values are means over rows, and NaN where no rows are held out."""

    update: int
    epoch: float
    rate: float  # of the latest update
    k: int
    model: RBM
    particles: Floats  # (chain, visible): where the first few chains stand
    log_z: Estimate  # its standard error is 0 if it is exact
    free_energy: float
    held_out_free_energy: float
    particle_free_energy: float
    reconstruction_error: float

    @property
    def log_likelihood(self) -> float:
        """``-F - ln Z``, with the standard error of ``log_z``."""
        return -self.free_energy - self.log_z.value

    @property
    def held_out_log_likelihood(self) -> float:
        return -self.held_out_free_energy - self.log_z.value

    @property
    def standard_error(self) -> float:
        return self.log_z.standard_error


def checkpoint_updates(
    n_checkpoints: int | None, n_updates: int, n_rows: int, shape: tuple[int, int]
) -> set[int]:
    """When to measure: at the start, then ``n_checkpoints`` times, most often while learning is fastest."""
    per_row = 3 * math.prod(shape) + 5 * UNIT_COST * sum(shape)
    if min(shape) <= MAX_EXACT_UNITS:
        log_z_work = 0.3 * EXACT_TERM_COST * exact_work(*shape)
    else:
        log_z_work = _temperatures(sum(shape), last=False) * (3 * CALL_COST + _AIS_CHAINS * per_row)
    work = log_z_work + n_rows * per_row
    if n_checkpoints is None:
        n_checkpoints = int(np.clip(_DEFAULT_WORK / work, _CHECKPOINTS[0], _CHECKPOINTS[-1]))
    n_checkpoints = checks.count("n_checkpoints", n_checkpoints, 0, MAX_CHECKPOINTS)
    if n_checkpoints * work > MAX_TRAINING_WORK:
        raise InputError(
            f"Measuring this model {n_checkpoints} times would take too long. "
            f"Use at most {int(MAX_TRAINING_WORK / work)} checkpoints, or fewer hidden units."
        )
    if n_checkpoints == 0:
        return set()
    return {round(n_updates * (i / n_checkpoints) ** 2) for i in range(n_checkpoints + 1)}


def fit_of(model: RBM, rows: Floats, pulse: Callable[[], object]) -> tuple[float, float]:
    """The mean free energy and the reconstruction error of checked rows. A long table calls ``pulse``."""
    at_once, free_energy, error = _CELLS_AT_ONCE // (model.n_visible + model.n_hidden), 0.0, 0.0
    for first in range(0, len(rows), at_once):
        if first:
            pulse()
        free_energy += free_energies(model, rows[first : first + at_once]).sum()
        error += squared_error(model, rows[first : first + at_once])
    return float(free_energy) / len(rows), error / rows.size


def log_partition_estimate(
    model: RBM, rows: Floats, last: bool, rng: np.random.Generator, pulse: Callable[[], object]
) -> Estimate:
    """``ln Z``: exact if that can be had, and otherwise by annealed importance sampling."""
    if model.is_tractable:
        return Estimate(log_partition(model.W, model.b, model.c, pulse), 0.0)
    n_temperatures = _temperatures(model.n_visible + model.n_hidden, last)
    return anneal(model.W, model.b, model.c, _AIS_CHAINS, n_temperatures, rows, rng, pulse)


def _temperatures(n_units: int, last: bool) -> int:
    return default_temperatures(_AIS_CHAINS * n_units) // (1 if last else _QUICK_AIS)
