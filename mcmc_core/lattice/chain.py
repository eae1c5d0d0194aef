"""Sweep after sweep, with the record kept. Gibbs, annealing and ICM differ only in the temperature T.

T = 1 samples the posterior. As T falls, exp(-E / T) gathers on the lowest energies (Geman and Geman, 1984).
At T = 0 each pixel takes its more probable value: iterated conditional modes (Besag, 1986).
"""

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core.arrays import Floats, Ints
from mcmc_core.checks import count, one_of
from mcmc_core.errors import InputError
from mcmc_core.lattice.energy import Weights, probability_of_plus
from mcmc_core.lattice.pixels import DARK, ERASED, LIGHT, Image, as_image, bordered
from mcmc_core.lattice.run import LatticeRun, PixelUpdates
from mcmc_core.lattice.scans import (
    CASE_NEIGHBOUR_SUM,
    CASE_OBSERVATION,
    ONE,
    case,
    random_draws,
    sweep,
    wrap_border,
)
from mcmc_core.randomness import Seed, streams

STARTS = ("noisy", "random", "light", "dark")
MAX_SWEEPS = 200_000
MAX_UPDATES = 2**31  # pixels times sweeps; the record takes one bit for each
TIE = 1e-12  # at T = 0, a field this small beside the weights is rounding error


def check_sweeps(n_sweeps: int, n_pixels: int, n_runs: int = 1) -> int:
    """The number of sweeps, if ``n_runs`` runs of that length are within the limits."""
    n_sweeps = count("n_sweeps", n_sweeps, 1, MAX_SWEEPS)
    total = n_sweeps * n_runs
    if total > MAX_SWEEPS or total * n_pixels > MAX_UPDATES:
        raise InputError(
            f"{total:,} sweeps of {n_pixels:,} pixels are too many: the limits are {MAX_SWEEPS:,} sweeps and "
            f"{MAX_UPDATES:,} pixel updates in all. Use fewer sweeps or a smaller picture."
        )
    return n_sweeps


def usual_burn_in(n_sweeps: int) -> int:
    return n_sweeps // 5


def beginning(start: str | ArrayLike, observed: Image, rng: Seed) -> tuple[Image, np.random.Generator]:
    """The picture given or named, with a coin tossed for each pixel left open; and the sweeps' stream."""
    coins, sweep_stream = streams(rng, 2)
    if not isinstance(start, str):
        return as_image("start", start, observed.shape), sweep_stream
    fill = {"noisy": observed, "random": ERASED, "light": LIGHT, "dark": DARK}[one_of("start", start, STARTS)]
    image = np.full(observed.shape, fill, dtype=np.int8)
    is_open = image == ERASED
    image[is_open] = coins.choice([LIGHT, DARK], np.count_nonzero(is_open))
    return image, sweep_stream


def run_sweeps(
    weights: Weights,
    observed: Image,
    start: Image,
    temperature: Floats,
    *,
    scan: str,
    burn_in: int,
    watch: tuple[int, int],
    rng: Seed,
    torus: bool = False,
) -> LatticeRun:
    """One sweep at each temperature. At T = 0, the run ends with the first sweep that changes nothing."""
    x, y = bordered(start), bordered(observed)
    picture = x[1:-1, 1:-1]
    if torus:
        wrap_border(x)
    p_plus, draws = conditionals(weights, temperature), random_draws(start.shape, scan, rng)
    frames, energy = [np.packbits(start > 0)], [weights.energy(x, y)]
    seen = np.full((len(temperature), 5), [0, 0, 0, 0, -1])
    for t, cold in enumerate((temperature == 0).tolist()):
        if cold:  # no chance is involved: this u makes a pixel keep its value when p_plus is 1/2
            u, sites = np.where(picture > 0, np.uint32(0), np.uint32(ONE - 1)), None
        else:
            u, sites = next(draws)
        sweep(scan, x, y, p_plus[t], u, sites, watch, seen[t], torus)
        frames.append(np.packbits(picture > 0))
        energy.append(weights.energy(x, y))
        if cold and np.array_equal(frames[-1], frames[-2]):
            break

    n_sweeps, packed = len(frames) - 1, np.array(frames)
    watched = _updates(weights, observed, watch, seen[:n_sweeps], p_plus[:n_sweeps], packed)
    return LatticeRun(
        start.shape, packed, np.array(energy), temperature[:n_sweeps], min(burn_in, n_sweeps - 1), watched
    )


def conditionals(weights: Weights, temperature: Floats) -> Ints:
    """P(x_i = +1 | rest) out of 2^32, as (sweep, case)."""
    field = weights.field(CASE_NEIGHBOUR_SUM, CASE_OBSERVATION)
    is_tie = np.abs(field) <= TIE * max(weights.beta, abs(weights.eta), abs(weights.h))
    p_plus = np.tile(np.where(is_tie, 0.5, field > 0), (len(temperature), 1))
    warm = temperature > 0
    p_plus[warm] = probability_of_plus(field, temperature[warm, None])
    return np.rint(p_plus * ONE).astype(np.int64)


def _updates(
    weights: Weights, observed: Image, watch: tuple[int, int], seen: Ints, p_plus: Ints, frames: Ints
) -> PixelUpdates:
    neighbours, u, y = seen[:, :4], seen[:, 4], int(observed[watch])
    total = neighbours.sum(axis=1)
    byte, bit = divmod(watch[0] * observed.shape[1] + watch[1], 8)
    return PixelUpdates(
        pixel=watch,
        observed=y,
        visited=u >= 0,
        neighbours=neighbours,
        field=weights.field(total, y),
        p_plus=p_plus[np.arange(len(u)), case(y, total)] / ONE,
        u=np.maximum(u, 0) / ONE,
        value=np.where(frames[1:, byte] & (128 >> bit), 1, -1),
    )
