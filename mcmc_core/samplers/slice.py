"""Slice sampling: draw uniformly from the region under the graph of ``p~``, and forget the height.

For each coordinate in turn, draw a height ``h`` below ``p~(x)``. The slice is where ``p~`` is above ``h``.
Lay an interval of width ``w`` at random over ``x``, and step its ends out until both are off the slice.
Then draw from the interval until a point is on the slice, shrinking the interval to each point that is not.
Nothing is ever rejected, and a poor ``w`` costs only evaluations.

Neal (2003), "Slice sampling", figures 3 and 5.
"""

import copy
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core import checks
from mcmc_core.arrays import Floats, Ints
from mcmc_core.chains import MAX_RECORDED
from mcmc_core.compiled import inlined, kernel
from mcmc_core.randomness import Seed
from mcmc_core.samplers.plan import Plan, Record
from mcmc_core.samplers.record import SamplerRun
from mcmc_core.samplers.tuning import first_step_size, within_limits
from mcmc_core.samplers.vectors import copy_into
from mcmc_core.targets.program import log_density
from mcmc_core.targets.target import Target

MAX_WIDTHS = 100  # the longest interval, in widths
HEIGHT, STEP_OUT, STOP, SHRINK, FOUND = range(5)  # the events of an update


@kernel
def slice_loop(
    target: Any, x: Floats, rng: np.random.Generator, n_adapt: int, width: float, log: Floats, record: Any
) -> None:
    draws, widths, evaluations = record
    w, ends = np.full(len(x), width), np.empty(2)
    log_p, n = log_density(target, x), 0
    for t in range(len(draws)):
        n_before = n
        copy_into(widths[t], w)
        for i in range(len(x)):
            x0, log_h, u = x[i], log_p - rng.standard_exponential(), rng.random()
            ends[0], ends[1] = x0 - u * w[i], x0 + (1 - u) * w[i]
            n = _note(log, n, HEIGHT, x0, log_h, ends)

            n_left = int(MAX_WIDTHS * rng.random())  # shared out at random, to keep the move reversible
            for side in range(2):
                for _ in range(MAX_WIDTHS - 1 - n_left if side else n_left):
                    x[i] = ends[side]
                    log_p = log_density(target, x)
                    if log_p >= log_h:
                        ends[side] += w[i] if side else -w[i]
                    n = _note(log, n, STEP_OUT if log_p >= log_h else STOP, x[i], log_p, ends)
                    if log_p < log_h:
                        break

            found = False
            while not found:
                x[i] = ends[0] + rng.random() * (ends[1] - ends[0])
                log_p = log_density(target, x)
                found = log_p >= log_h or x[i] == x0
                if not found:
                    ends[int(x[i] > x0)] = x[i]
                n = _note(log, n, FOUND if found else SHRINK, x[i], log_p, ends)

            if t < n_adapt:  # two points of a slice lie a third of its width apart, on average
                w[i] = within_limits(w[i] + (3 * abs(x[i] - x0) - w[i]) / (t + 2) ** 0.6)
        copy_into(draws[t], x)
        evaluations[t] = n - n_before - len(x)


@inlined
def _note(log: Floats, n: int, event: int, at: float, log_p: float, ends: Floats) -> int:
    """Write the ``n``-th event, if the log has room for it."""
    if n < len(log):
        log[n, 0], log[n, 1], log[n, 2], log[n, 3], log[n, 4] = event, at, log_p, ends[0], ends[1]
    return n + 1


@dataclass(frozen=True, eq=False)
class SliceEvents:
    """All that one chain did, in order. Update ``k`` is of coordinate ``k % dim``, in step ``k // dim``."""

    kind: Ints  # HEIGHT, STEP_OUT, STOP, SHRINK or FOUND
    update: Ints
    position: Floats  # of the coordinate
    log_p: Floats  # there; for HEIGHT, the log of the height
    left: Floats  # the interval after the event
    right: Floats


@dataclass(frozen=True, eq=False)
class SliceRun(SamplerRun):
    widths: Floats  # (chain, step, dim)
    streams: list[np.random.Generator]  # each chain's, as it was at the start

    def events(self, chain: int = 0) -> SliceEvents:
        """Run a chain again with the same random numbers, this time noting every evaluation."""
        c = checks.count("The chain", chain, low=0, high=self.n_chains - 1)
        n_events = int(self.evaluations[c].sum()) - 1 + self.n_steps * self.dim
        log = np.zeros((checks.count("The number of events to replay", n_events, high=MAX_RECORDED), 5))
        record = tuple(np.empty_like(table[c]) for table in (self.draws, self.widths, self.evaluations))
        x, rng = self.starts[c].copy(), copy.deepcopy(self.streams[c])
        self.target.run(slice_loop, x, rng, self.n_adapt, float(self.widths[c, 0, 0]), log, record)
        kind = log[:, 0].astype(int)
        return SliceEvents(kind, np.cumsum(kind == HEIGHT) - 1, *log[:, 1:].T)


def slice_sample(
    target: Target,
    n_steps: int = 1_000,
    start: ArrayLike | None = None,
    n_chains: int = 1,
    rng: Seed = None,
    *,
    step_size: float | None = None,
    n_adapt: int | None = None,
) -> SliceRun:
    """A step updates every coordinate once. ``step_size`` is the width ``w``, by default learnt for each."""
    width, usual = first_step_size(step_size, 1.0)
    plan = Plan.checked(target, n_steps, start, n_chains, rng, n_adapt, usual)
    streams = copy.deepcopy(plan.rngs)
    record: Record = {
        "draws": plan.table(target.dim),
        "widths": plan.table(target.dim),
        "n": plan.table(dtype=np.int64),
    }
    plan.run(slice_loop, record, width, np.empty((0, 5)))
    cost = record.pop("n")
    return SliceRun(**record, **plan.fields(cost, setup=1), streams=streams)
