"""Exact answers in closed form, for any log-density that is a quadratic: a Gaussian."""

import math

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core.arrays import Floats, Ints
from mcmc_core.checks import count
from mcmc_core.lazy import cached_property
from mcmc_core.targets.densities import Density
from mcmc_core.targets.exact import Exact, ExactUnknown, Function, NotIntegrable
from mcmc_core.targets.exact_1d import Exact1D
from mcmc_core.targets.exact_2d import Exact2D, Plane
from mcmc_core.targets.formula import as_points


class ExactGaussian(Exact):
    """With gradient g(x) = -P (x - mean), differences of g give the precision P, and P gives the rest."""

    def __init__(self, source: Density, names: tuple[str, ...]) -> None:
        self._source, self._names, self.dim = source, names, len(names)
        self._marginals: dict[int, Exact1D] = {}
        self._mean, steps = np.zeros(self.dim), np.full(self.dim, 1e20)
        for _ in range(2):  # again from the mean, at its own scale, where no digits cancel
            slopes = source.slopes(np.vstack([self._mean, self._mean + np.diag(steps)]))
            precision = (slopes[0] - slopes[1:]) / ((self._mean + steps) - self._mean)[:, None]
            with np.errstate(all="ignore"):
                scale = np.diag(precision) ** -0.5
                scaled = (precision + precision.T) / 2 * np.outer(scale, scale)
            if not np.isfinite(scaled).all() or np.linalg.eigvalsh(scaled)[0] < 1e-13:
                raise NotIntegrable(
                    "The formula has no finite integral: in some direction it does not fall. "
                    "Add bounds, or change the formula."
                )
            self._covariance = np.linalg.inv(scaled) * np.outer(scale, scale)
            self._mean = self._mean + self._covariance @ slopes[0]
            steps = np.maximum(scale, np.abs(self._mean))
        self.precision = scaled / np.outer(scale, scale)
        log_volume = np.log(scale).sum() - np.linalg.slogdet(scaled)[1] / 2
        self.log_z = float(
            source.logs(self._mean[None])[0] + self.dim * math.log(2 * math.pi) / 2 + log_volume
        )

    @property
    def mean(self) -> Floats:
        return self._mean.copy()

    @property
    def variance(self) -> Floats:
        return np.diag(self.covariance)

    @property
    def covariance(self) -> Floats:
        return self._covariance.copy()

    def log_density(self, points: Floats) -> Floats:
        return self._source.log_density(points)

    def marginal(self, axis: int) -> Exact1D:
        axis = count("axis", axis, low=0, high=self.dim - 1)
        if axis not in self._marginals:
            mean, sd = self.mean[axis], self.sd[axis]
            log_peak = self.log_z - math.log(sd * math.sqrt(2 * math.pi))
            marginal = Exact1D(
                lambda x: log_peak - ((x - mean) / sd) ** 2 / 2,
                -math.inf,
                math.inf,
                np.array([mean]),
                self._names[axis],
            )
            marginal.mean, marginal.variance = float(mean if abs(mean) > 1e-10 * sd else 0), float(sd**2)
            self._marginals[axis] = marginal
        return self._marginals[axis]

    def expectation(self, f: Function) -> float:
        if self.dim > 2:
            raise ExactUnknown("expectations are integrated in one or two dimensions only")
        return self._by_quadrature.expectation(f)

    def _meshes(self) -> list[tuple[Floats, Floats]]:
        """Even grids in units of the spread, on which the error of a smooth integral falls exponentially."""
        meshes: list[tuple[Floats, Floats]] = []
        for n in (161, 120) if self.dim == 2 else ():
            z = np.stack(np.meshgrid(*[np.linspace(-7, 7, n)] * 2), axis=-1).reshape(-1, 2)
            weights = np.exp(-np.square(z) @ np.full(2, 0.5))
            meshes.append((self.mean + z @ np.linalg.cholesky(self._covariance).T, weights / weights.sum()))
        return meshes

    @cached_property
    def _by_quadrature(self) -> Exact2D:
        return Exact2D(Plane(self._source), self._names)

    @property
    def modes(self) -> Floats:
        return self.mean[None]

    @property
    def mode_weights(self) -> Floats:
        return np.ones(1)

    def mode_of(self, x: ArrayLike) -> Ints:
        return np.zeros(as_points(x, self.dim)[1], dtype=int)

    @property
    def typical_point(self) -> Floats:
        return self.mean

    def verify(self) -> None:
        """A closed form needs no check."""
