"""Timing one of our samplers beside a peer, in the same run."""

import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Race:
    """Seconds per unit of work, for us and for the peer (NaN where there is no peer)."""

    task: str
    unit: str
    ours: float
    peer_name: str
    peer: float
    goal: float = 2.0
    cost: str = "seconds"  # or what is counted instead, such as "gradients"

    @property
    def speedup(self) -> float:
        return self.peer / self.ours


def best_times(*jobs: Callable[[], object], rounds: int = 5) -> list[float]:
    """Each job's shortest time in seconds, once warm. The jobs take turns, so a busy spell hits all."""
    for job in jobs:
        job()
    best = [float("inf")] * len(jobs)
    for _ in range(rounds):
        for index, job in enumerate(jobs):
            started = time.perf_counter()
            job()
            best[index] = min(best[index], time.perf_counter() - started)
    return best
