"""The record of a NUTS run, and each doubling of its paths with the numbers that decided it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mcmc_core.accept import acceptance_probability
from mcmc_core.arrays import Floats, Ints
from mcmc_core.samplers.leapfrog import INNER_U_TURN, SOUND
from mcmc_core.samplers.paths import PathRun, Paths
from mcmc_core.samplers.plan import Plan, Record

_WAYS: Ints = np.array([-1, 1])  # backwards and forwards


@dataclass(frozen=True, eq=False)
class Doublings:
    """One row for each doubling of one chain, in order. Points are indices into ``paths``."""

    paths: Paths
    step: Ints
    depth: Ints  # from 1
    direction: Ints  # -1 or 1
    ending: Ints  # SOUND if the path may go on
    old: Ints  # (row, 2): the first and last point of the path before
    whole: Ints  # and after
    checked: Ints  # the stretch that was last checked for a U-turn
    heading: Floats  # (row, 2): (x+ - x-) . r at that stretch's two ends
    chance: Floats  # min(1, W_new / W_old); 0 if the new half was thrown away
    u: Floats
    pick: Ints  # the draw so far


@dataclass(frozen=True, eq=False)
class NutsRun(PathRun):
    """A path that ends SOUND was cut short at the most doublings allowed."""

    mean_acceptance: Floats  # (chain, step): the mean of min(1, exp(-energy error)) along the path
    turn_span: Ints  # (chain, step): the points in the stretch that made an inner U-turn
    directions: Ints  # (chain, step, doubling), like all that follow; 0 after the last doubling
    log_ratio: Floats  # log(W_new / W_old)
    u: Floats
    picks: Ints  # the draw so far, in leapfrog steps from the start

    @staticmethod
    def tables(plan: Plan, max_depth: int) -> Record:
        """The empty record, in the order that the loop unpacks."""
        dim = plan.target.dim
        return {
            "draws": plan.table(dim),
            "step_sizes": plan.table(),
            "scales": plan.table(dim),
            "momenta": plan.table(dim),
            "reach": plan.table(2, dtype=np.int64),
            "ending": plan.table(dtype=np.int8),
            "mean_acceptance": plan.table(),
            "turn_span": plan.table(dtype=np.int16),
            "directions": plan.table(max_depth, dtype=np.int8),
            "log_ratio": plan.table(max_depth) - np.inf,
            "u": plan.table(max_depth),
            "picks": plan.table(max_depth, dtype=np.int16),
        }

    @property
    def depths(self) -> Ints:
        """(chain, step): the number of doublings."""
        return np.count_nonzero(self.directions, axis=2)

    @property
    def acceptance_rate(self) -> float:
        """The average of ``mean_acceptance`` after the adaptation: what the step size was tuned by."""
        return float(self.mean_acceptance[:, self.counted()].mean())

    @property
    def share_cut_short(self) -> float:
        """The share of paths after the adaptation that had not turned by the last doubling allowed."""
        return float((self.ending[:, self.counted()] == SOUND).mean())

    def doublings(self, chain: int = 0) -> Doublings:
        paths, c = self.paths(chain), int(chain)
        step, k = np.nonzero(self.directions[c])
        direction, origin = self.directions[c, step, k].astype(int), paths.origin[step, None]
        ending = np.where(k + 1 == self.depths[c, step], self.ending[c, step], SOUND)

        added = (self.directions[c, :, :, None] == _WAYS) * 2 ** np.arange(self.u.shape[2])[:, None]
        planned = added.cumsum(axis=1)[step, k]
        old = origin + _WAYS * (planned - added[step, k])
        whole = origin + _WAYS * np.minimum(planned, self.reach[c, step])
        tip = np.where(direction > 0, whole[:, 1], whole[:, 0])
        inner = np.sort(np.column_stack([tip, tip - direction * (self.turn_span[c, step] - 1)]), axis=1)
        checked = np.where((ending == INNER_U_TURN)[:, None], inner, whole)
        with np.errstate(all="ignore"):  # a divergent path may overflow
            gap = (paths.x[checked[:, 1]] - paths.x[checked[:, 0]]) / self.scales[c, step]
            heading = (gap[:, None] * paths.r[checked]).sum(axis=2)
        chance, u = acceptance_probability(self.log_ratio[c, step, k]), self.u[c, step, k]
        pick = origin[:, 0] + self.picks[c, step, k]
        return Doublings(paths, step, k + 1, direction, ending, old, whole, checked, heading, chance, u, pick)

    def step_statistics(self) -> dict[str, NDArray[Any]]:
        return super().step_statistics() | {
            "tree_depth": self.depths,
            "acceptance_rate": self.mean_acceptance,
        }
