"""Points to cluster: drawn from known mixtures, or measured."""

from dataclasses import dataclass
from importlib.resources import files
from typing import TYPE_CHECKING

import numpy as np

from mcmc_core import checks
from mcmc_core.arrays import Floats, Ints
from mcmc_core.mixtures.model import GaussianMixture
from mcmc_core.randomness import Seed, streams

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class PointSet:
    points: Floats  # (point, dim)
    names: tuple[str, ...]
    classes: Ints | None = None  # -1 where unknown
    class_names: tuple[str, ...] = ()
    truth: GaussianMixture | None = None  # the mixture that the points were drawn from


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


def mixture_data(name: str = "lecture", n_points: int = 1_000, rng: Seed = None) -> PointSet:
    """One of ``KNOWN_MIXTURES``, freshly drawn, or one of ``MEASURED``, which have a fixed size."""
    if checks.one_of("The data set", name, (*KNOWN_MIXTURES, *MEASURED)) in MEASURED:
        from mcmc_core.readers.columns import categories, select_numbers

        table = measured_table(name)
        chosen = select_numbers(table)
        classes, class_names = categories(table["species"]) if "species" in table else (None, ())
        return PointSet(chosen.values, chosen.columns, classes, class_names)
    truth = KNOWN_MIXTURES[name]
    # A stream that no chain uses, so that one seed can serve for both the data and the sampler.
    points, classes = truth.sample(n_points, streams(rng, 1)[0].spawn(4)[-1])
    return PointSet(points, ("x", "y")[: points.shape[1]], classes, tuple("ABC"[: len(truth.weights)]), truth)


def measured_table(name: str) -> "pd.DataFrame":
    from mcmc_core.readers.table import read_table  # pandas is slow to import, and drawn data needs none

    return read_table(files("mcmc_core.datasets").joinpath("data", f"{name}.csv").read_bytes())
