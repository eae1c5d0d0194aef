"""The picture of least energy, exactly, as a minimum cut (Greig, Porteous and Seheult, 1989).

Up to a constant, E / 2 costs |h + eta y_i| for each pixel that goes against its own pull and beta for each
edge whose pixels differ. So give each pixel that pull as a supply (if positive) or a demand (if negative),
join neighbours by pipes of capacity beta, and move as much supply to demand as the pipes allow. The pixels
that could still send more to a demand are -1, and the full pipes around them are the cheapest boundary.

The flow is found by push and relabel (Goldberg and Tarjan, 1988). In a picture most of it travels only a
few pixels, so neighbours trade first, and then supply moves from ever farther off. SciPy's maximum flow
would need the weights rounded to integers, and holds Python's lock, which would stall a shared server.
"""

import numpy as np

from mcmc_core.arrays import Floats, Ints
from mcmc_core.compiled import inlined, kernel
from mcmc_core.errors import InputError
from mcmc_core.lattice.energy import Weights
from mcmc_core.lattice.pixels import Image, bordered

MAX_CUT_PIXELS = 2**22
FAR = 2**30  # the distance of a pixel that can reach no demand
FIRST_REACH = 4  # pixels

Steps = tuple[int, int, int, int]  # to the neighbour up, left, right and down; way 3 - w is the reverse of w
Index = np.uint32  # unsigned, which spares a test for negative indices at each look-up


def least_energy_image(weights: Weights, observed: Image) -> Image:
    """A global minimum of E. The least energy is unique, though several pictures may share it."""
    if observed.size > MAX_CUT_PIXELS:
        raise InputError(
            f"A graph cut takes at most {MAX_CUT_PIXELS:,} pixels, not {observed.size:,}. "
            "Scale the picture down, or use annealing."
        )
    supply = bordered(weights.field(0, observed))
    spare = np.zeros((*supply.shape, 4))  # room left in the pipe going each way
    spare[2:-1, 1:-1, 0] = spare[1:-1, 2:-1, 1] = spare[1:-1, 1:-2, 2] = spare[1:-2, 1:-1, 3] = weights.beta
    shape, n = supply.shape, supply.size
    pipes = supply.ravel(), spare.reshape(n, 4), (-shape[1], -1, 1, shape[1])
    distance, queue = np.empty(n, np.int32), np.empty(n, Index)

    _trade_with_neighbours(*pipes)
    reach = FIRST_REACH
    while True:
        n_suppliers, is_cut_short = _find_suppliers(*pipes, distance, queue, reach)
        if not n_suppliers and not is_cut_short:
            return 1 - 2 * (distance.reshape(shape)[1:-1, 1:-1] < FAR).view(np.int8)
        _push_and_relabel(*pipes, distance, queue, n_suppliers, reach)
        reach = min(2 * reach, n)


@inlined
def _push(supply: Floats, spare: Floats, i: Index, j: Index, way: int, amount: float) -> None:
    supply[i] -= amount
    supply[j] += amount
    spare[i, way] -= amount
    spare[j, 3 - way] += amount


@kernel
def _trade_with_neighbours(supply: Floats, spare: Floats, step: Steps) -> None:
    for pixel in range(len(supply) - step[3]):
        for way in range(2, 4):
            i, j = Index(pixel), Index(pixel + step[way])
            if supply[i] * supply[j] < 0:
                amount = min(abs(supply[i]), abs(supply[j]), spare[i, way])
                _push(supply, spare, i, j, way, amount if supply[i] > 0 else -amount)


@kernel
def _find_suppliers(
    supply: Floats, spare: Floats, step: Steps, distance: Ints, queue: Ints, reach: int
) -> tuple[int, bool]:
    """Measure distances from the nearest demand along pipes with room, by breadth-first search to ``reach``.

    The pixels found with supply are left in the queue. Returns their number, and whether more lay beyond.
    """
    head = tail = n_suppliers = 0
    for pixel in range(len(supply)):
        distance[pixel] = 0 if supply[pixel] < 0 else FAR
    for pixel in range(step[3], len(supply) - step[3]):
        i, is_beside = Index(pixel), False
        if distance[i]:
            for way in range(4):
                is_beside |= (supply[Index(i + step[way])] < 0) & (spare[i, way] > 0)
            distance[i], queue[Index(tail)] = 1 if is_beside else FAR, i
            tail += is_beside
    while head < tail and distance[queue[head]] < reach:
        i = queue[head]
        head += 1
        for way in range(4):
            j = Index(i + step[way])
            if distance[j] == FAR and spare[j, 3 - way] > 0:
                distance[j], queue[Index(tail)] = distance[i] + 1, j
                tail += 1
    for place in range(tail):
        i = queue[Index(n_suppliers)] = queue[place]
        n_suppliers += supply[i] > 0
    return n_suppliers, head < tail


@kernel
def _push_and_relabel(
    supply: Floats, spare: Floats, step: Steps, distance: Ints, queue: Ints, tail: int, reach: int
) -> None:
    """Each pixel in the queue, which is a ring, pushes its supply to neighbours nearer a demand."""
    n, head = len(supply), 0
    for _ in range(n):  # relabelling only guesses at distances, so after a while they are measured afresh
        if head == tail:
            break
        i, nearest = queue[Index(head)], FAR
        head = head + 1 if head + 1 < n else 0
        for way in range(4):
            j = Index(i + step[way])
            if (spare[i, way] > 0) & (distance[j] < distance[i]) & (supply[i] > 0):
                amount = min(supply[i], spare[i, way])
                queue[Index(tail)] = j
                tail += (supply[j] <= 0) & (supply[j] + amount > 0)
                tail = tail if tail < n else 0
                _push(supply, spare, i, j, way, amount)
            nearest = min(nearest, distance[j] if spare[i, way] > 0 else FAR)
        if supply[i] > 0 and nearest < reach:
            distance[i], queue[Index(tail)] = nearest + 1, i
            tail = tail + 1 if tail + 1 < n else 0
