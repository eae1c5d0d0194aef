"""The picture of least energy, exactly, as a minimum cut (Greig, Porteous and Seheult, 1989).

Up to a constant, E / 2 costs |h + eta y_i| for each pixel that goes against its own pull and beta for each
edge whose pixels differ. So give each pixel that pull as a supply (if positive) or a demand (if negative),
join neighbours by pipes of capacity beta, and move as much supply to demand as the pipes allow. The pixels
that could still send more to a demand are -1, and the full pipes around them are the cheapest boundary.

The flow is found by push and relabel (Goldberg and Tarjan, 1988). SciPy's maximum flow would need the
weights rounded to integers, and holds Python's lock while it runs, which would stall a shared server.
"""

import numpy as np

from mcmc_core.arrays import Floats, Ints
from mcmc_core.compiled import jitable, kernel
from mcmc_core.errors import InputError
from mcmc_core.lattice.energy import Weights
from mcmc_core.lattice.pixels import Image

MAX_CUT_PIXELS = 2**22
FAR = 2**30  # the distance of a pixel that can reach no demand


def least_energy_image(weights: Weights, observed: Image) -> Image:
    """A global minimum of E. The least energy is unique, though several pictures may share it."""
    if observed.size > MAX_CUT_PIXELS:
        raise InputError(
            f"A graph cut takes at most {MAX_CUT_PIXELS:,} pixels, not {observed.size:,}. "
            "Scale the picture down, or use annealing."
        )
    supply = np.pad(weights.field(0, observed), 1)
    spare = np.zeros((*supply.shape, 4))  # room left in the pipes going up, left, right and down
    spare[2:-1, 1:-1, 0] = spare[1:-1, 2:-1, 1] = spare[1:-1, 1:-2, 2] = spare[1:-2, 1:-1, 3] = weights.beta
    width = supply.shape[1]
    distance = np.empty(supply.size, np.int32)
    queue = np.empty(supply.size, np.int32)
    _move_supply(supply.ravel(), spare.reshape(-1, 4), np.array([-width, -1, 1, width]), distance, queue)
    return np.where(distance.reshape(supply.shape)[1:-1, 1:-1] < FAR, -1, 1).astype(np.int8)


@kernel
def _move_supply(supply: Floats, spare: Floats, step: Ints, distance: Ints, queue: Ints) -> None:
    """Push supply towards demand until none can move. Pipe ``3 - way`` is the reverse of pipe ``way``."""
    n = len(supply)
    while True:
        _measure_distances(supply, spare, step, distance, queue)
        head = tail = 0
        for i in range(n):
            if supply[i] > 0 and distance[i] < FAR:
                queue[tail] = i
                tail += 1
        if tail == 0:
            return
        for _ in range(n):  # relabelling only guesses at distances, so measure them afresh now and then
            if head == tail:
                break
            i = queue[head]
            head = head + 1 if head + 1 < n else 0
            nearest = FAR
            for way in range(4):
                j = i + step[way]
                if spare[i, way] > 0 and distance[j] < distance[i] and supply[i] > 0:
                    amount = min(supply[i], spare[i, way])
                    if supply[j] <= 0 < supply[j] + amount:
                        queue[tail] = j
                        tail = tail + 1 if tail + 1 < n else 0
                    supply[i] -= amount
                    supply[j] += amount
                    spare[i, way] -= amount
                    spare[j, 3 - way] += amount
                if spare[i, way] > 0:
                    nearest = min(nearest, distance[j])
            if supply[i] > 0 and nearest < n:
                distance[i] = nearest + 1
                queue[tail] = i
                tail = tail + 1 if tail + 1 < n else 0


@jitable
def _measure_distances(supply: Floats, spare: Floats, step: Ints, distance: Ints, queue: Ints) -> None:
    """Each pixel's distance from the nearest demand along pipes with room, by breadth-first search."""
    head = tail = 0
    for i in range(len(supply)):
        distance[i] = FAR
        if supply[i] < 0:
            distance[i] = 0
            queue[tail] = i
            tail += 1
    while head < tail:
        i = queue[head]
        head += 1
        for way in range(4):
            j = i + step[way]
            if distance[j] == FAR and spare[j, 3 - way] > 0:
                distance[j] = distance[i] + 1
                queue[tail] = j
                tail += 1
