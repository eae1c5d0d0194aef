"""A run laid out as the player's steps: the start, single points, whole sweeps, and last the vote."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from mcmc_core.mixtures.em import EMRun
from mcmc_core.mixtures.model import GaussianMixture
from mcmc_core.mixtures.replay import PointSteps, fit_to, point_steps, sweep_fits
from mcmc_core.mixtures.run import MixtureRun
from mcmc_core.mixtures.summary import chain_average


class Kind(IntEnum):
    START = 0
    POINT = 1
    SWEEP = 2
    END = 3


@dataclass(frozen=True, eq=False)
class Timeline:
    """Each array has one row for each step, from 0."""

    kinds: np.ndarray
    sweeps: np.ndarray  # how many have been finished
    labels: np.ndarray  # (step, point)
    fits: GaussianMixture
    points: PointSteps | None = None  # the steps of kind POINT

    @property
    def n_steps(self) -> int:
        return len(self.kinds) - 1

    def at_points(self, values: np.ndarray, elsewhere: float = np.nan) -> np.ndarray:
        """Values that only the steps of single points have, spread over all steps."""
        spread = np.full((len(self.kinds), *values.shape[1:]), elsewhere)
        spread[self.kinds == Kind.POINT] = values
        return spread


def timeline(run: MixtureRun | EMRun, detail: int | None = None) -> Timeline:
    """``detail`` is the sweep, counted from 1, whose first points each get a step."""
    if isinstance(run, EMRun):
        rows = np.r_[0, : len(run.labels), -1]
        labels = np.vstack([run.first_labels, run.labels, run.vote])
        return Timeline(*_by_sweep(len(run.labels)), labels, run.parameters[rows])

    collapse = run.collapses[run.chain]
    n_sweeps = collapse[0] + 1 if collapse else run.n_sweeps
    kinds, sweeps = _by_sweep(n_sweeps)
    first, vote = run.first_labels[run.chain][None], run.vote[None].astype(np.int8)
    labels = np.vstack([first, run.labels[:n_sweeps], vote])
    fits = GaussianMixture.join([fit_to(run, first), sweep_fits(run)[:n_sweeps], chain_average(run)[None]])
    if detail is None:
        return Timeline(kinds, sweeps, labels, fits)
    at = min(detail, n_sweeps)
    points = point_steps(run, at - 1)
    places = np.full(len(points.u), at)
    return Timeline(
        np.insert(kinds, places, Kind.POINT),
        np.insert(sweeps, places, at - 1),
        np.vstack([labels[:at], points.labels, labels[at:]]),
        GaussianMixture.join([fits[:at], points.fits, fits[at:]]),
        points,
    )


def _by_sweep(n_sweeps: int) -> tuple[np.ndarray, np.ndarray]:
    return np.r_[Kind.START, np.full(n_sweeps, Kind.SWEEP), Kind.END], np.r_[: n_sweeps + 1, n_sweeps]
