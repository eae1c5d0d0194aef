"""Seeing many dimensions in two. A linear view of a Gaussian is a Gaussian, so ellipses carry over."""

from dataclasses import dataclass

import numpy as np

from mcmc_core.arrays import Floats
from mcmc_core.mixtures.data import Standardised
from mcmc_core.mixtures.model import GaussianMixture


@dataclass(frozen=True, eq=False)
class Projection:
    """The view ``matrix @ x + offset``, with a name for each of its axes."""

    matrix: Floats
    offset: Floats
    names: tuple[str, ...]

    def of_points(self, points: Floats) -> Floats:
        return points @ self.matrix.T + self.offset

    def of_mixture(self, mixture: GaussianMixture) -> GaussianMixture:
        return mixture.mapped(self.matrix, self.offset)


def onto_columns(data: Standardised, columns: list[int]) -> Projection:
    return Projection(
        np.eye(len(data.names))[columns], np.zeros(len(columns)), tuple(data.names[j] for j in columns)
    )


def onto_principal_components(data: Standardised) -> Projection:
    """The two directions in which the standardised points vary most."""
    variances, directions = np.linalg.eigh(data.standard.T @ data.standard)
    shares, axes = variances[::-1][:2] / variances.sum(), directions.T[::-1][:2]
    axes = (
        axes * np.sign(axes[np.arange(len(axes)), np.abs(axes).argmax(axis=1)])[:, None]
    )  # signs are arbitrary
    names = tuple(
        f"principal component {j + 1} ({abs(share):.0%} of the variance)" for j, share in enumerate(shares)
    )
    return Projection(axes / data.scale, -axes @ (data.centre / data.scale), names)


def ellipses(mixture: GaussianMixture, n_sds: float = 2.0) -> tuple[Floats, Floats, Floats]:
    """In two dimensions, each component's long and short half-axis, and the angle of the long one."""
    variances, directions = np.linalg.eigh(mixture.covariances)
    radii = n_sds * np.sqrt(np.maximum(variances, 0))
    return radii[..., 1], radii[..., 0], np.arctan2(directions[..., 1, 1], directions[..., 0, 1])
