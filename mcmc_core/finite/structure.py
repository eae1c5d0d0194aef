"""What follows from the arrows of a chain alone, whatever their probabilities.

States that can each reach the other form a class. A class that no arrow leaves is closed, and every other
state is transient. The period of a class is the greatest common divisor of the lengths of its loops.
"""

import numpy as np

from mcmc_core.arrays import Bools, Floats, Ints


def reachable(arrows: Bools) -> Bools:
    """Entry (i, j) says whether some path, perhaps of no steps, leads from i to j."""
    reach = arrows | np.eye(len(arrows), dtype=bool)
    for _ in range(len(arrows).bit_length()):  # each squaring doubles the length of the paths
        paths = reach.astype(np.float32)
        reach = paths @ paths > 0
    return reach


def closed_classes(P: Floats) -> tuple[Ints, ...]:
    """The states of each closed class, in the order of the classes' first states."""
    reach = reachable(P > 0)
    can_always_return = (reach <= reach.T).all(axis=1)
    firsts = np.unique(reach[can_always_return].argmax(axis=1))
    return tuple(np.flatnonzero(reach[first]) for first in firsts)


def period(P: Floats) -> int:
    """The period of an irreducible chain, from each state's distance to the first."""
    arrows = P > 0
    distance = np.full(len(P), -1)
    frontier = np.arange(len(P)) == 0
    while frontier.any():
        distance[frontier] = distance.max() + 1
        frontier = arrows[frontier].any(axis=0) & (distance < 0)
    source, destination = np.nonzero(arrows)
    return int(np.gcd.reduce(distance[source] + 1 - distance[destination]))
