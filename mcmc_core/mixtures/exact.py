"""The exact posterior of the labels of a few points, by listing every labelling."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core import checks
from mcmc_core.arrays import Floats, Ints
from mcmc_core.errors import InputError
from mcmc_core.mixtures.clusters import clusters
from mcmc_core.mixtures.data import MAX_COMPONENTS, standardise
from mcmc_core.mixtures.model import normalise
from mcmc_core.mixtures.prior import MixturePrior, belief_for

MAX_LABELLINGS = 2**14


@dataclass(frozen=True, eq=False)
class ExactMixture:
    labellings: Ints  # (labelling, point), counting up with the last point fastest
    probabilities: Floats  # (labelling,)
    log_evidence: float  # log p(x)

    @property
    def co_clustering(self) -> Floats:
        """``P(z_i = z_j | x)``, as (point, point)."""
        return np.array([self.probabilities @ (self.labellings == z[:, None]) for z in self.labellings.T])


def can_enumerate(n_points: int, n_components: int) -> bool:
    return max(n_components, 2) ** min(n_points, 64) <= MAX_LABELLINGS


def gmm_exact(
    points: ArrayLike, n_components: int = 2, *, prior: MixturePrior | None = None, same_units: bool = False
) -> ExactMixture:
    data = standardise(points, same_units=same_units)
    n_points = len(data.points)
    n_components = checks.count("The number of components", n_components, high=MAX_COMPONENTS)
    if not can_enumerate(n_points, n_components):
        raise InputError(
            f"{n_points:,} points are too many to list every labelling: the limit is {MAX_LABELLINGS:,} "
            "labellings. Use fewer points, or sample with gmm_gibbs."
        )
    labellings = np.indices((n_components,) * n_points, dtype=np.int8).reshape(n_points, -1).T
    log_joint = belief_for(prior, data, n_components).log_joint(
        clusters(data.standard, labellings, n_components)
    )
    probabilities, log_evidence = normalise(log_joint[:, None])
    return ExactMixture(labellings, probabilities[:, 0], log_evidence.item() + data.log_jacobian)
