"""Lattice Gibbs beside loops written by hand, and the graph cut beside PyMaxflow."""

import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial

import numba
import numpy as np

import mcmc_core as mc
from benchmarks.race import Race, best_times
from mcmc_core.arrays import Floats
from mcmc_core.lattice.pixels import Image

BETA, ETA = 1.0, 1.1
P_PLUS = 1 / (1 + np.exp(-2 * (BETA * np.arange(-4, 5) + ETA * np.arange(-1, 2)[:, None]).ravel()))
PEER = "NumPy checkerboard"


def numpy_checkerboard(noisy: Image, n_sweeps: int) -> Image:
    """As quick as we can make it: bytes, a lookup table, float32 draws, and no work on the resting colour."""
    rng = np.random.default_rng(0)
    height, width = noisy.shape
    x, offset = np.pad(noisy, 1), 9 * (noisy + 1) + 4
    p_plus = P_PLUS.astype(np.float32)
    votes = np.zeros(noisy.shape, np.int16)
    for sweep in range(n_sweeps):
        for i, j in ((0, 0), (1, 1), (0, 1), (1, 0)):
            rows, columns = slice(i + 1, height + 1, 2), slice(j + 1, width + 1, 2)
            case = offset[i::2, j::2] + x[i:height:2, columns] + x[i + 2 :: 2, columns]
            case += x[rows, j:width:2] + x[rows, j + 2 :: 2]
            x[rows, columns] = 2 * (rng.random(case.shape, np.float32) < p_plus.take(case)).view(np.int8) - 1
        if sweep >= n_sweeps // 5:
            votes += x[1:-1, 1:-1]
    return np.where(votes > 0, 1, -1).astype(np.int8)


def numba_random_scan() -> Callable[[Image, int], Image]:
    """No library has a random scan, and NumPy cannot: each update waits for the last. So it is compiled."""

    @numba.njit
    def denoise(noisy: Image, n_sweeps: int, p_plus: Floats, rng: np.random.Generator) -> Image:
        height, width = noisy.shape
        x, votes = np.zeros((height + 2, width + 2), np.int8), np.zeros(noisy.shape, np.int16)
        x[1:-1, 1:-1] = noisy
        for sweep in range(n_sweeps):
            for _ in range(noisy.size):
                i, j = int(rng.random() * height), int(rng.random() * width)
                total = x[i, j + 1] + x[i + 1, j] + x[i + 1, j + 2] + x[i + 2, j + 1]
                x[i + 1, j + 1] = 1 if rng.random() < p_plus[9 * (noisy[i, j] + 1) + total + 4] else -1
            if sweep >= n_sweeps // 5:
                votes += x[1:-1, 1:-1]
        return np.where(votes > 0, 1, -1).astype(np.int8)

    return partial(denoise, p_plus=P_PLUS, rng=np.random.Generator(np.random.SFC64(0)))


def pymaxflow(noisy: Image, beta: float, eta: float) -> np.ndarray:
    """Told the graph's size beforehand, which saves it a third of its time."""
    import maxflow

    graph = maxflow.Graph[float](noisy.size, 2 * noisy.size)
    nodes = graph.add_grid_nodes(noisy.shape)
    graph.add_grid_edges(nodes, beta, symmetric=True)
    graph.add_grid_tedges(nodes, eta * (noisy > 0), eta * (noisy < 0))
    graph.maxflow()
    return graph.get_grid_segments(nodes)


def _noisy(side: int, rate: float = 0.1) -> Image:
    return mc.flip_pixels(mc.builtin_picture("cat", side), rate, rng=0)


def _denoise(noisy: Image, n_sweeps: int, scan: str = "checkerboard") -> Image:
    return mc.IsingMRF(noisy, BETA, ETA).gibbs(n_sweeps, scan=scan, rng=0).estimate


def races() -> Iterator[Race]:
    # 1,620 squared is ten times 512 squared.
    for side, scan in ((128, "checkerboard"), (512, "checkerboard"), (512, "raster"), (1620, "checkerboard")):
        noisy = _noisy(side)
        ours, peer = best_times(
            partial(_denoise, noisy, 100, scan), partial(numpy_checkerboard, noisy, 100), rounds=3
        )
        updates = 100 * noisy.size
        yield Race(
            f"Lattice Gibbs, {scan}, {side}x{side}", "pixel update", ours / updates, PEER, peer / updates
        )

    noisy = _noisy(512)
    ours, peer = best_times(
        partial(_denoise, noisy, 100, "random"), partial(numba_random_scan(), noisy, 100), rounds=3
    )
    updates = 100 * noisy.size
    yield Race(
        "Lattice Gibbs, random, 512x512", "pixel update", ours / updates, "numba, by hand", peer / updates
    )

    for side, rate in ((128, 0.1), (512, 0.1), (512, 0.3)):
        noisy, eta = _noisy(side, rate), mc.matched_eta(rate)
        ours, peer = best_times(mc.IsingMRF(noisy, BETA, eta).graph_cut, partial(pymaxflow, noisy, BETA, eta))
        yield Race(f"Graph cut, {side}x{side}, {rate:.0%} flipped", "cut", ours, "PyMaxflow", peer)


if __name__ == "__main__":
    for race in races():
        print(f"{race.task}: {race.ours:.3g} s per {race.unit}, {race.speedup:.2f}x {race.peer_name}")
    for picture in map(_noisy, (512, 1620)):
        tracemalloc.start()
        _denoise(picture, 100)
        print(
            f"{picture.shape}: {tracemalloc.get_traced_memory()[1] / picture.size:.0f} bytes a pixel at most"
        )
        tracemalloc.stop()
