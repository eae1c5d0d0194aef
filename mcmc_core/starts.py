"""Where chains begin. Chains that start far apart and end up alike are the best evidence of mixing."""

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core import checks
from mcmc_core.arrays import Floats
from mcmc_core.chains import MAX_CHAINS
from mcmc_core.errors import InputError
from mcmc_core.targets.target import Target, checked_target

_N_CANDIDATES = 256


def starting_points(target: Target, start: ArrayLike | None, n_chains: int) -> Floats:
    """(chain, dim), each with a positive density.

    ``start`` is one point for all chains, one point for each, or None to spread the chains out.
    """
    checked_target(target)
    if start is None:
        return spread_out(target, n_chains)
    given = checks.finite_array("The start", start)
    if target.dim == 1 and given.ndim == 1:
        given = given[:, None]
    try:
        points = np.broadcast_to(given, (n_chains, target.dim)).copy()
    except ValueError:
        raise InputError(
            f"The start must be one point of {target.dim} number(s), or one such point for each of the "
            f"{n_chains} chain(s), but its shape is {np.shape(start)}."
        ) from None
    for point in points[~np.isfinite(log_densities(target, points))]:
        where = ", ".join(f"{value:.6g}" for value in point[:6])
        raise InputError(
            f"The density is 0 or undefined at the start ({where}). Start where the target has some mass."
        )
    return points


def spread_out(target: Target, n_chains: int, first: ArrayLike | None = None) -> Floats:
    """(chain, dim): ``first`` or the target's own start, then each time the plausible point furthest away."""
    checked_target(target)
    n_chains = checks.count("The number of chains", n_chains, high=MAX_CHAINS)
    chosen = [starting_points(target, target.start if first is None else first, 1)[0]]
    if n_chains > 1:
        candidates = _plausible_points(target, chosen[0])
        unit = np.ptp(candidates, axis=0) + np.finfo(float).tiny
        nearest = np.full(len(candidates), np.inf)
        while len(chosen) < n_chains:
            with np.errstate(over="ignore"):
                nearest = np.minimum(nearest, np.linalg.norm((candidates - chosen[-1]) / unit, axis=1))
            chosen.append(candidates[nearest.argmax()])
    return np.array(chosen)


def log_densities(target: Target, points: Floats) -> Floats:
    """log p~ for points whose last axis holds the coordinates, in one dimension as in more."""
    return target.log_density(points).reshape(points.shape[:-1])


def _plausible_points(target: Target, near: Floats) -> Floats:
    u = np.random.default_rng(0).uniform(0.005, 0.995, (_N_CANDIDATES, target.dim))  # the same for every seed
    if target.has_exact:
        points = np.column_stack([target.exact.marginal(i).quantile(u[:, i]) for i in range(target.dim)])
        points = np.clip(points, *target.plot_range.T)
    else:
        points = np.clip(near + 4 * (u - 0.5), *target.bounds.T)
    log_p = log_densities(target, points)
    inside = np.isfinite(log_p)
    if not inside.any():
        return near[None]
    # Likely values of each coordinate can still be a hopeless pair, as at the centre of a ring.
    return points[log_p >= np.median(log_p[inside]) - 10]
