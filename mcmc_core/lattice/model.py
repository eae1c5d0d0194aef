"""The denoising model: hidden pixels x that like to match their neighbours and their noisy observations y."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core.arrays import Floats
from mcmc_core.checks import count, one_of, real
from mcmc_core.errors import InputError
from mcmc_core.lattice.chain import (
    MAX_SWEEPS,
    MAX_UPDATES,
    beginning,
    check_sweeps,
    run_sweeps,
    usual_burn_in,
)
from mcmc_core.lattice.energy import Weights, probability_of_plus
from mcmc_core.lattice.exact import ExactPosterior, exact_posterior, marginal_bounds
from mcmc_core.lattice.min_cut import least_energy_image
from mcmc_core.lattice.pixels import ERASED, Image, as_image, as_mask, as_pixel, bordered, neighbour_sums
from mcmc_core.lattice.run import LatticeRun
from mcmc_core.lattice.scans import SCANS
from mcmc_core.randomness import Seed

MIN_TEMPERATURE, MAX_TEMPERATURE = 1e-6, 1e6


@dataclass(frozen=True, eq=False)
class Minimum:
    """A picture of least energy, and that energy."""

    estimate: Image
    energy: float


class IsingMRF:
    """P(x | y) ∝ exp(h sum x_i + beta sum_edges x_i x_j + eta sum x_i y_i), on four neighbours.

    ``noisy`` holds y, as -1 and +1. Where the mask ``erased`` is true, nothing was observed and y_i is 0.
    """

    def __init__(
        self,
        noisy: ArrayLike,
        beta: float = 1.0,
        eta: float = 1.1,
        h: float = 0.0,
        *,
        erased: ArrayLike | None = None,
    ) -> None:
        self.weights = Weights(beta, eta, h)
        self.observed = as_image("noisy", noisy)
        if erased is not None:
            self.observed[as_mask("erased", erased, self.observed.shape)] = ERASED
        self.observed.flags.writeable = False

    @property
    def shape(self) -> tuple[int, int]:
        return self.observed.shape

    def energy(self, image: ArrayLike) -> float:
        """E(x) = -h sum x_i - beta sum_edges x_i x_j - eta sum x_i y_i."""
        return self.weights.energy(self._bordered(image), bordered(self.observed))

    def conditional(self, image: ArrayLike) -> Floats:
        """P(x_i = +1 | rest) for every pixel, with the rest as in ``image``."""
        return probability_of_plus(self.weights.field(neighbour_sums(self._bordered(image)), self.observed))

    def gibbs(
        self,
        n_sweeps: int = 100,
        *,
        burn_in: int | None = None,
        scan: str = "checkerboard",
        start: str | ArrayLike = "noisy",
        watch: tuple[int, int] | None = None,
        rng: Seed = None,
    ) -> LatticeRun:
        """Sample the posterior. The sweeps after ``burn_in`` (by default the first fifth) vote."""
        n_sweeps = check_sweeps(n_sweeps, self.observed.size)
        burn_in = usual_burn_in(n_sweeps) if burn_in is None else count("burn_in", burn_in, 0, n_sweeps - 1)
        return self._run(np.ones(n_sweeps), burn_in, scan, start, watch, rng)

    def anneal(
        self,
        n_sweeps: int = 100,
        *,
        hottest: float = 2.0,
        coldest: float = 0.1,
        scan: str = "checkerboard",
        start: str | ArrayLike = "noisy",
        watch: tuple[int, int] | None = None,
        rng: Seed = None,
    ) -> LatticeRun:
        """Gibbs on exp(-E / T), with T falling geometrically. The estimate is the last picture."""
        n_sweeps = check_sweeps(n_sweeps, self.observed.size)
        hottest = real("hottest", hottest, MIN_TEMPERATURE, MAX_TEMPERATURE)
        coldest = real("coldest", coldest, MIN_TEMPERATURE, hottest)
        temperature = np.geomspace(coldest, hottest, n_sweeps)[::-1]
        return self._run(temperature, n_sweeps - 1, scan, start, watch, rng)

    def icm(self, *, start: str | ArrayLike = "noisy", watch: tuple[int, int] | None = None) -> LatticeRun:
        """Give each pixel in raster order its more probable value, until none changes: a local minimum."""
        limit = min(MAX_SWEEPS, MAX_UPDATES // self.observed.size, 10 * sum(self.shape))
        run = self._run(np.zeros(limit), limit, "raster", start, watch, rng=0)
        if not np.array_equal(run.frames[-1], run.frames[-2]):
            raise InputError(f"ICM had not settled after {limit:,} sweeps. Use a smaller picture.")
        return run

    def graph_cut(self) -> Minimum:
        """The global minimum of the energy: the single most probable picture."""
        image = least_energy_image(self.weights, self.observed)
        return Minimum(image, self.energy(image))

    def exact(self) -> ExactPosterior:
        """ln Z and every P(x_i = +1 | y), for a tiny picture."""
        return exact_posterior(self.weights, self.observed)

    def exact_bounds(self, pixel: tuple[int, int]) -> tuple[float, float]:
        """Two numbers between which P(x_i = +1 | y) certainly lies, for a picture of any size."""
        return marginal_bounds(self.weights, self.observed, as_pixel("pixel", pixel, self.shape))

    def _bordered(self, image: ArrayLike) -> Image:
        return bordered(as_image("image", image, self.shape))

    def _run(
        self,
        temperature: Floats,
        burn_in: int,
        scan: str,
        start: str | ArrayLike,
        watch: tuple[int, int] | None,
        rng: Seed,
    ) -> LatticeRun:
        first, sweep_stream = beginning(start, self.observed, rng)
        middle = (self.shape[0] // 2, self.shape[1] // 2)
        return run_sweeps(
            self.weights,
            self.observed,
            first,
            temperature,
            scan=one_of("scan", scan, SCANS),
            burn_in=burn_in,
            watch=middle if watch is None else as_pixel("watch", watch, self.shape),
            rng=sweep_stream,
        )
