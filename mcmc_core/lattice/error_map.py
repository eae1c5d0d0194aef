"""How the error of the Gibbs vote depends on beta and eta."""

from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core.arrays import Bools, Floats
from mcmc_core.checks import count, finite_array, one_of
from mcmc_core.lattice.chain import beginning, check_sweeps, conditionals, usual_burn_in
from mcmc_core.lattice.energy import Weights
from mcmc_core.lattice.model import IsingMRF
from mcmc_core.lattice.pixels import Image, as_image, bordered
from mcmc_core.lattice.run import majority, no_votes
from mcmc_core.lattice.scans import SCANS, random_draws, sweep
from mcmc_core.randomness import Seed, generator

MAX_MAP_CELLS = 2_500
PIXELS_AT_ONCE = 2**22  # in all the chains that run together


@dataclass(frozen=True, eq=False)
class ErrorMap:
    """The share of pixels wrong, as (eta, beta)."""

    betas: Floats
    etas: Floats
    errors: Floats

    @property
    def best(self) -> tuple[float, float]:
        """The (beta, eta) of the least error."""
        row, column = np.unravel_index(self.errors.argmin(), self.errors.shape)
        return float(self.betas[column]), float(self.etas[row])


def error_map(
    noisy: ArrayLike,
    clean: ArrayLike,
    betas: ArrayLike,
    etas: ArrayLike,
    *,
    h: float = 0.0,
    erased: ArrayLike | None = None,
    n_sweeps: int = 30,
    scan: str = "checkerboard",
    rng: Seed = None,
) -> ErrorMap:
    """Denoise at every pair. All use the same random numbers, so that less of their difference is chance."""
    observed = IsingMRF(noisy, h=h, erased=erased).observed
    is_dark = as_image("clean", clean, observed.shape) > 0
    betas = finite_array("betas", betas, 1, most=MAX_MAP_CELLS)
    etas = finite_array("etas", etas, 1, most=MAX_MAP_CELLS)
    n_cells = count("The number of betas times etas", betas.size * etas.size, 1, MAX_MAP_CELLS)
    n_sweeps, scan = check_sweeps(n_sweeps, observed.size, n_runs=n_cells), one_of("scan", scan, SCANS)
    seed = rng if isinstance(rng, int) else int(generator(rng).integers(2**63))

    cells = [Weights(beta, eta, h) for eta in etas for beta in betas]
    together = max(1, PIXELS_AT_ONCE // observed.size)
    errors = [
        np.count_nonzero(vote != is_dark) / observed.size
        for first in range(0, n_cells, together)
        for vote in _votes(cells[first : first + together], observed, n_sweeps, scan, seed)
    ]
    return ErrorMap(betas, etas, np.reshape(errors, (len(etas), len(betas))))


def _votes(cells: list[Weights], observed: Image, n_sweeps: int, scan: str, seed: int) -> Bools:
    """What ``IsingMRF.gibbs`` estimates for each. The chains keep step, so each u is drawn only once."""
    start, sweep_stream = beginning("noisy", observed, seed)
    chains, y = np.array([bordered(start)] * len(cells)), bordered(observed)
    tables = [conditionals(weights, np.ones(1))[0] for weights in cells]
    burn_in, unwatched = usual_burn_in(n_sweeps), np.zeros(5, np.int64)
    votes = no_votes(chains.shape, n_sweeps - burn_in)
    for t, (u, sites) in enumerate(islice(random_draws(start.shape, scan, sweep_stream), n_sweeps)):
        for x, p_plus in zip(chains, tables, strict=True):
            sweep(scan, x, y, p_plus, u, sites, (0, 0), unwatched)
        if t >= burn_in:
            votes += chains > 0
    return majority(votes, n_sweeps - burn_in, chains > 0)[:, 1:-1, 1:-1]
