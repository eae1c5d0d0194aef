"""A class on one server: ``python -m benchmarks.load [--minutes 15] [--clients 60] [--heavy KIND]``.

It starts its own server on loopback, and ends by itself. Each client stays on one page, and about every
ten seconds asks for a run that nobody has asked for before.
"""

import argparse
import asyncio
import itertools
import random
import time
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import psutil

from benchmarks.client import connected
from benchmarks.dashboard import LAUNCH, Server
from mcmc_ui.course import CHAPTERS

PAUSE = 10.0  # seconds between a client's changes, on average
MAX_CLIENTS, MAX_MINUTES = 200, 30
# The heaviest requests that are allowed: in a kernel, in NumPy, and, reading a million rows, in plain Python.
HEAVY: dict[str, tuple[str, dict[str, Any]]] = {
    "training": ("rbm", {"data": "digits", "n_hidden": 64, "n_epochs": 10_000}),
    "clustering": ("gmm", {"view": "methods", "n_points": 50_000}),
    "upload": ("metropolis-hastings", {"view": "check"}),
}


@dataclass
class Tally:
    seconds: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    heavy: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    memory: list[float] = field(default_factory=list)


async def student(port: int, slug: str, seed: int, end: float, tally: Tally) -> None:
    """With ``end`` in the past, it only opens its page."""
    chance = random.Random(seed)
    async with connected(port, tally.errors) as client:
        await client.open(slug, {})
        wait = chance.uniform(0, PAUSE)
        while time.monotonic() + wait < end:
            await asyncio.sleep(wait)
            seconds = await client.open(slug, {"seed": chance.randrange(2**31)})
            tally.seconds[f"/{slug}"].append(seconds)
            wait = max(chance.uniform(0.5, 1.5) * PAUSE - seconds, 0)


async def heavy_client(port: int, kind: str, table: bytes, end: float, tally: Tally) -> None:
    """It never pauses."""
    slug, settings = HEAVY[kind]
    async with connected(port, tally.errors) as client:
        for turn in itertools.takewhile(lambda _: time.monotonic() < end, itertools.count()):
            seconds = await client.open(slug, settings | {"seed": turn})
            tally.heavy.append(await client.upload(table + b"%d" % turn) if kind == "upload" else seconds)


async def load(server: Server, n_clients: int, minutes: float, heavy: str | None) -> Tally:
    tally, slugs = Tally(), list(CHAPTERS)
    table = b"".join(b"%.4f\n" % x for x in np.random.default_rng(0).normal(size=10**6 * (heavy == "upload")))
    for slug in slugs:  # the lecturer has opened each page once
        await student(server.port, slug, 0, 0, tally)
    end = time.monotonic() + 60 * minutes
    async with asyncio.TaskGroup() as group:
        for number in range(n_clients):
            group.create_task(student(server.port, slugs[number % len(slugs)], number, end, tally))
        if heavy:
            group.create_task(heavy_client(server.port, heavy, table, end, tally))
        while time.monotonic() < end:
            await asyncio.sleep(min(60, end - time.monotonic()))
            tally.memory.append(psutil.Process(server.process.pid).memory_info().rss / 1e9)
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clients", type=int, default=60)
    parser.add_argument("--minutes", type=float, default=15)
    parser.add_argument("--heavy", choices=HEAVY, help="add one client that repeats this request")
    options = parser.parse_args()
    if not (0 < options.clients <= MAX_CLIENTS and 0 < options.minutes <= MAX_MINUTES):
        parser.error(f"at most {MAX_CLIENTS} clients and {MAX_MINUTES} minutes")
    with Server([*LAUNCH, "--server.enableXsrfProtection=false"]) as server:
        tally = asyncio.run(load(server, options.clients, options.minutes, options.heavy))
    everyone = [seconds for times in tally.seconds.values() for seconds in times]
    print("| Clients on | Requests | Median | 95th percentile | Slowest |\n|---|---|---|---|---|")
    for name, times in [*sorted(tally.seconds.items()), ("all pages", everyone)]:
        print(
            f"| {name} | {len(times):,} | "
            + " | ".join(f"{s:.2f} s" for s in np.percentile(times, [50, 95, 100]))
            + " |"
        )
    if tally.heavy:
        print(f"\nThe heavy client made {len(tally.heavy)} requests of {np.median(tally.heavy):.1f} s.")
    print("\nMemory each minute, in GB:", *(f"{size:.2f}" for size in tally.memory))
    print(f"Errors: {len(tally.errors)}", *sorted(set(tally.errors))[:10], sep="\n")
    raise SystemExit(bool(tally.errors))


if __name__ == "__main__":
    main()
