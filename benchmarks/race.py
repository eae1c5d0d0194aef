"""Timing one of our samplers beside a peer, in the same run."""

import math
import pkgutil
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from importlib import import_module

from benchmarks import samplers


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


def rows() -> Iterator[Sequence[str]]:
    """Every race of every module in ``benchmarks/samplers``."""
    yield "Task", "Per", "MCMC Lab", "Peer", "Peer's cost", "Ratio", "Goal"
    for module in pkgutil.iter_modules(samplers.__path__):
        for race in import_module(f"{samplers.__name__}.{module.name}").races():
            ours, peer = (_amount(cost, race.cost) for cost in (race.ours, race.peer))
            if math.isnan(race.peer):
                yield race.task, race.unit, ours, "none", "", "", ""
            else:
                goal = f"{race.goal:g}x" + ("" if race.speedup >= race.goal else " **missed**")
                yield race.task, race.unit, ours, race.peer_name, peer, f"{race.speedup:.1f}x", goal


def _amount(cost: float, kind: str) -> str:
    if kind != "seconds":
        return f"{cost:.3g} {kind}"
    size, unit = next(
        (unit for unit in [(1, "s"), (1e-3, "ms"), (1e-6, "µs")] if cost >= unit[0]), (1e-9, "ns")
    )
    return f"{cost / size:.3g} {unit}"
