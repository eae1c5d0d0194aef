"""How the error of the Gibbs vote depends on beta and eta."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core.arrays import Floats
from mcmc_core.checks import count, finite_array
from mcmc_core.lattice.chain import check_sweeps
from mcmc_core.lattice.model import IsingMRF
from mcmc_core.lattice.pixels import as_image, pixel_error
from mcmc_core.randomness import Seed, generator

MAX_MAP_CELLS = 2_500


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
    """Denoise at every pair. All use the same seed, so that less of their difference is chance."""
    y = as_image("noisy", noisy)
    truth = as_image("clean", clean, y.shape)
    betas, etas = finite_array("betas", betas, 1), finite_array("etas", etas, 1)
    n_cells = count("The number of betas times etas", betas.size * etas.size, 1, MAX_MAP_CELLS)
    n_sweeps = check_sweeps(n_sweeps, y.size, n_runs=n_cells)
    seed = rng if isinstance(rng, int) else int(generator(rng).integers(2**63))

    def error(beta: float, eta: float) -> float:
        run = IsingMRF(y, beta, eta, h, erased=erased).gibbs(n_sweeps, scan=scan, rng=seed)
        return pixel_error(run.estimate, truth)

    return ErrorMap(betas, etas, np.array([[error(beta, eta) for beta in betas] for eta in etas]))
