"""The Gibbs sampler.

Draw one coordinate from its conditional ``p(x_i | the others)``, use the new value at once, and go on to
the next. This is Metropolis-Hastings with the conditional as proposal. The weight ``p~ / q`` is then the
same before and after, namely the area of the slice, so ``A = 1`` and nothing is ever rejected.

Geman and Geman (1984); Gelfand and Smith (1990).
"""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core import checks
from mcmc_core.arrays import Bools, Floats, Ints
from mcmc_core.chains import check_size
from mcmc_core.compiled import kernel
from mcmc_core.errors import InputError
from mcmc_core.gibbs_sampling.conditional import draw_normal, draw_numerically
from mcmc_core.gibbs_sampling.gaussian import gaussian_loop, regressions
from mcmc_core.gibbs_sampling.mesh import workspace
from mcmc_core.gibbs_sampling.record import SCANS, GibbsMistake, GibbsRun, Scan
from mcmc_core.randomness import Seed, streams
from mcmc_core.starts import starting_points
from mcmc_core.targets.densities import TermDensity
from mcmc_core.targets.integration.landmarks import has_waves
from mcmc_core.targets.target import Target

MAX_UPDATES = 5_000_000  # sweeps x chains x dimensions
MAX_GIBBS_WORK = 1e11  # in additions, by default: a minute or two

_PILOT_SWEEPS = 4
_MESH_COST = 50  # the mesh's own work for each evaluation of the density


@kernel
def gibbs_loop(
    target: Any,
    x: Floats,
    axes: Ints,
    guide: tuple[Bools, Any, Floats, Floats],
    at_once: bool,
    rng: np.random.Generator,
    record: tuple[Floats, Floats, Floats, Ints],
) -> None:
    """Run one chain from ``x``. Sweep ``t`` updates the coordinates ``axes[t]``, in that order."""
    is_normal, signatures, seeds, work = guide
    draws, drawn, slices, evaluations = record
    slopes = np.empty(len(x))
    for t in range(len(axes)):
        for k in range(len(x)):
            i = axes[t, k]
            new, log_area, low, high, cost = x[i], math.nan, x[i], x[i], 0
            if is_normal[i]:
                new, log_area, low, high, cost = draw_normal(target, x, i, slopes, rng)
            if math.isnan(log_area):
                new, log_area, low, high, cost = draw_numerically(
                    target, signatures[i % 2], x, i, seeds[i], work, rng
                )
            if not at_once:
                x[i] = new  # the next conditional already sees it
            drawn[t, k], slices[t, k, 0], slices[t, k, 1], slices[t, k, 2] = new, log_area, low, high
            evaluations[t] += cost

        for i in range(len(x)):
            if at_once:
                x[i] = drawn[t, i]  # WRONG: each was drawn given the others' old values
            draws[t, i] = x[i]


def gibbs(
    target: Target,
    n_sweeps: int = 1_000,
    start: ArrayLike | None = None,
    n_chains: int = 1,
    rng: Seed = None,
    scan: Scan = "systematic",
    mistake: GibbsMistake | None = None,
    max_work: float = MAX_GIBBS_WORK,
) -> GibbsRun:
    """Run the Gibbs sampler and record every update.

    A sweep is ``dim`` updates: of each coordinate in turn, or with ``scan="random"`` of coordinates picked
    at random. ``start`` is one point, one point for each chain, or None to spread the chains out.
    ``mistake="simultaneous"`` draws both coordinates given the old point, whatever the scan.
    A run on a formula is refused if it would cost more than ``max_work`` additions.
    """
    checks.one_of("scan", scan, SCANS)
    at_once = checks.one_of("mistake", mistake, (None, "simultaneous")) is not None
    n_sweeps, n_chains = check_size(n_sweeps, n_chains, 1)
    starts = starting_points(target, start, n_chains)
    shape = (n_chains, n_sweeps, target.dim)
    if math.prod(shape) > MAX_UPDATES:
        raise InputError(f"Sweeps × chains × dimensions may be at most {MAX_UPDATES:,}. Take fewer sweeps.")
    if at_once and target.dim != 2:
        raise InputError("Updating both coordinates at once needs a target in two dimensions.")
    max_work = checks.positive("max_work", max_work)

    axes, draws = np.broadcast_to(np.arange(target.dim), shape), np.empty(shape)
    drawn = draws  # as long as update k draws coordinate k
    scan_rngs, draw_rngs = zip(*(chain.spawn(2) for chain in streams(rng, n_chains)), strict=True)
    if is_random := scan == "random" and not at_once:
        axes = (np.array([r.random(shape[1:]) for r in scan_rngs]) * target.dim).astype(np.int64)
        drawn = np.empty(shape)

    if conditionals := regressions(target):
        is_normal, slices = np.ones(target.dim, dtype=bool), None
        evaluations = np.broadcast_to(target.dim, shape[:2])
        for c, draw_rng in enumerate(draw_rngs):
            order = axes[c] if is_random else np.empty((0, 0), dtype=np.int64)
            gaussian_loop(
                starts[c].copy(), order, tuple(conditionals), at_once, draw_rng, (draws[c], drawn[c])
            )
    else:
        is_normal = np.array([target.source.is_quadratic(axis) for axis in range(target.dim)])
        signatures = (target.source.signature(0), target.source.signature(1))
        guide = (is_normal, signatures, _seeds(target, starts, is_normal), workspace())
        _check_work(target, starts[0], guide, shape, max_work)
        slices, evaluations = np.empty((*shape, 3)), np.zeros(shape[:2], dtype=np.int64)
        for c, draw_rng in enumerate(draw_rngs):
            record = (draws[c], drawn[c], slices[c], evaluations[c])
            target.run(gibbs_loop, starts[c].copy(), axes[c].copy(), guide, at_once, draw_rng, record)

    return GibbsRun(
        draws=draws,
        names=target.variables,
        target=target,
        scan=scan,
        mistake=mistake,
        starts=starts,
        axes=axes,
        drawn=drawn,
        is_normal=is_normal,
        evaluations=evaluations,
        slices=slices,
    )


def _check_work(target: Target, start: Floats, guide: Any, shape: tuple[int, ...], max_work: float) -> None:
    """A wavy slice takes thousands of evaluations and a smooth one a hundred, so a few sweeps are tried."""
    if not isinstance(target.source, TermDensity) or guide[0].all():
        return
    axes = np.tile(np.arange(target.dim), (_PILOT_SWEEPS, 1))
    record = (
        np.empty(axes.shape),
        np.empty(axes.shape),
        np.empty((*axes.shape, 3)),
        np.zeros_like(axes[:, 0]),
    )
    target.run(gibbs_loop, start.copy(), axes, guide, False, np.random.default_rng(0), record)
    signals = max(target.source.signal(axis).cost for axis in (0, 1))
    most = int(max_work / (shape[0] * record[3].mean() * (target.source.cost + signals + _MESH_COST)))
    if shape[1] > most:
        raise InputError(
            f"This target's slices are too costly to draw from so often. Take at most {most:,} sweeps, "
            "or simplify the formula."
        )


def _seeds(target: Target, starts: Floats, is_normal: Bools) -> Floats:
    """(dim, seed): where every mesh along each axis begins."""
    if target.is_compiled and not is_normal.all():
        n_inner = 200 if has_waves(target.source.terms) else 9
        shares = np.array([1e-7, 1e-3, *np.linspace(0.03, 0.97, n_inner), 1 - 1e-3, 1 - 1e-7])
        return np.array([target.sketch.marginal(axis).quantile(shares) for axis in range(target.dim)])
    reach = 3.0 ** np.arange(-1, 6)
    seeds = starts[0][:, None] + np.concatenate([-reach[::-1], reach])
    return np.clip(seeds, target.bounds[:, :1], target.bounds[:, 1:])
