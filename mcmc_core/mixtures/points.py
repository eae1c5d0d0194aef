"""A data set to cluster, with whatever is known about its true classes."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core.arrays import Floats, Ints
from mcmc_core.errors import InputError
from mcmc_core.mixtures.data import as_points
from mcmc_core.mixtures.model import GaussianMixture

if TYPE_CHECKING:
    from mcmc_core.readers.columns import Selection


@dataclass(frozen=True, eq=False)
class PointSet:
    points: Floats  # (point, dim)
    names: tuple[str, ...]
    classes: Ints | None = None  # -1 where unknown
    class_names: tuple[str, ...] = ()
    truth: GaussianMixture | None = None  # the mixture that the points were drawn from
    selection: "Selection | None" = None  # the rows and columns of the table that they came from

    def plus(self, points: ArrayLike) -> "PointSet":
        """With more points at the end, whose classes are unknown."""
        added = as_points(points)
        if added.shape[1] != len(self.names):
            raise InputError(
                f"Each added point needs {len(self.names)} coordinate(s). Remove the added points."
            )
        classes = None if self.classes is None else np.append(self.classes, np.full(len(added), -1))
        return replace(self, points=np.vstack([self.points, added]), classes=classes, selection=None)
