"""Points to cluster: drawn from known mixtures, or measured."""

from importlib.resources import files

import numpy as np

from mcmc_core import checks
from mcmc_core.mixtures.model import GaussianMixture
from mcmc_core.mixtures.points import PointSet
from mcmc_core.randomness import Seed, streams


def _mixture(weights: list[float], means: list[list[float]], covariances: object) -> GaussianMixture:
    return GaussianMixture(
        np.array(weights), np.array(means, dtype=float), np.array(covariances, dtype=float)
    )


_I = np.eye(2)
KNOWN_MIXTURES = {
    "lecture": _mixture([0.5, 0.5], [[3, -3], [1, 2]], [3 * _I, 2 * _I]),
    "unequal": _mixture([0.9, 0.1], [[3, -3], [1, 2]], [3 * _I, 2 * _I]),
    "overlapping": _mixture([0.4, 0.3, 0.3], [[0, 0], [3, 0.5], [1.2, 3]], [_I, _I, _I]),
    "stretched": _mixture([0.5, 0.5], [[-1, 1], [1, -1]], [[[5, 4.7], [4.7, 5]]] * 2),
    "line": _mixture([0.3, 0.5, 0.2], [[-4], [0], [5]], [[[1]], [[1.5]], [[0.6]]]),
}
MEASURED = ("faithful", "iris")
EIGHT_POINTS = ((3, -3), (4, -2), (2, -4.5), (2.5, -1), (1, 2), (0, 1), (2, 3), (1.5, 0))


def mixture_data(name: str = "lecture", n_points: int = 1_000, rng: Seed = None) -> PointSet:
    """One of ``KNOWN_MIXTURES``, freshly drawn; or one of ``MEASURED`` or "eight", whose size is fixed."""
    checks.one_of("The data set", name, (*KNOWN_MIXTURES, *MEASURED, "eight"))
    if name == "eight":
        return PointSet(np.array(EIGHT_POINTS), ("x", "y"))
    if name in MEASURED:
        # pandas is slow to import, and drawn data needs none.
        from mcmc_core.mixtures.tables import points_from_table
        from mcmc_core.readers.table import read_table

        return points_from_table(read_table(files(__package__).joinpath("data", f"{name}.csv").read_bytes()))
    truth = KNOWN_MIXTURES[name]
    # A stream that no chain uses, so that one seed can serve for both the data and the sampler.
    points, classes = truth.sample(n_points, streams(rng, 1)[0].spawn(4)[-1])
    return PointSet(points, ("x", "y")[: points.shape[1]], classes, tuple("ABC"[: len(truth.weights)]), truth)
