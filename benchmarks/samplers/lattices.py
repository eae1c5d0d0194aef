"""Lattice Gibbs beside a vectorised NumPy checkerboard, and the graph cut beside PyMaxflow."""

import math
import tracemalloc
from collections.abc import Iterator
from functools import partial

import numpy as np

import mcmc_core as mc
from benchmarks.race import Race, best_times
from mcmc_core.lattice.pixels import Image

BETA, ETA = 1.0, 1.1
PEER = "NumPy checkerboard"


def numpy_checkerboard(noisy: Image, n_sweeps: int) -> Image:
    """As quick as we can make it: bytes, a lookup table, float32 draws, and no work on the resting colour."""
    rng = np.random.default_rng(0)
    height, width = noisy.shape
    x, offset = np.pad(noisy, 1), 9 * (noisy + 1) + 4
    field = BETA * np.arange(-4, 5) + ETA * np.arange(-1, 2)[:, None]
    p_plus = (1 / (1 + np.exp(-2 * field))).astype(np.float32).ravel()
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


def pymaxflow(noisy: Image) -> np.ndarray:
    import maxflow

    graph = maxflow.Graph[float]()
    nodes = graph.add_grid_nodes(noisy.shape)
    graph.add_grid_edges(nodes, BETA, symmetric=True)
    graph.add_grid_tedges(nodes, ETA * (noisy > 0), ETA * (noisy < 0))
    graph.maxflow()
    return graph.get_grid_segments(nodes)


def _noisy(side: int) -> Image:
    return mc.flip_pixels(mc.builtin_picture("cat", side), 0.1, rng=0)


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
    (ours,) = best_times(partial(_denoise, noisy, 100, "random"), rounds=2)
    yield Race("Lattice Gibbs, random, 512x512", "pixel update", ours / (100 * noisy.size), "", math.nan)
    ours, peer = best_times(mc.IsingMRF(noisy, BETA, ETA).graph_cut, partial(pymaxflow, noisy))
    yield Race("Graph cut, 512x512", "cut", ours, "PyMaxflow", peer)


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
