"""A class on one server: ``python -m benchmarks.load [--minutes 15] [--clients 60] [--heavy]``.

It starts its own server on loopback, and ends by itself. Each client speaks Streamlit's websocket
protocol, stays on one page, and about every ten seconds asks for a run that nobody has asked for before.
"""

import argparse
import asyncio
import itertools
import random
import time
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode

import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.dashboard import PATIENCE, Server
from mcmc_ui.course import CHAPTERS

Request = tuple[str, dict[str, Any]]  # a page and its settings

PAUSE = 10.0  # seconds between a client's changes, on average
MAX_CLIENTS, MAX_MINUTES = 200, 30
# The requests that take longest, in a kernel and in Python. The heavy client makes them in turn.
HEAVY: list[Request] = [
    ("rbm", {"data": "digits", "n_hidden": 64, "n_epochs": 1000}),
    ("gmm", {"view": "methods", "n_points": 50_000}),
    ("samplers", {"view": "acceptance", "walk_steps": 50_000}),
    ("mrf", {"view": "map", "size": 512}),
]


@dataclass
class Tally:
    seconds: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    errors: list[str] = field(default_factory=list)
    memory: list[float] = field(default_factory=list)


async def request(socket: ClientConnection, slug: str, settings: dict[str, Any], tally: Tally) -> float:
    """Seconds from asking for a page to the end of its script."""
    message, started = BackMsg(), time.perf_counter()
    message.rerun_script.page_name, message.rerun_script.query_string = slug, urlencode(settings)
    await socket.send(message.SerializeToString())
    drawn = False
    async with asyncio.timeout(PATIENCE):
        while (reply := ForwardMsg.FromString(await socket.recv(decode=False))).WhichOneof(
            "type"
        ) != "script_finished":
            kind = reply.delta.new_element.WhichOneof("type")
            drawn |= reply.delta.new_element.bidi_component.component_name == "lab_player"
            if kind == "exception":
                tally.errors.append(f"/{slug}: {reply.delta.new_element.exception.type}")
    if not drawn:
        tally.errors.append(f"/{slug}: no picture for {settings}")
    return time.perf_counter() - started


async def client(port: int, requests: list[Request], seed: int, end: float, tally: Tally, name: str) -> None:
    """With ``end`` in the past, it makes one request. The heavy client never pauses."""
    chance, turns = random.Random(seed), itertools.cycle(requests)
    address = f"ws://127.0.0.1:{port}/_stcore/stream"
    async with connect(address, max_size=None, compression=None, proxy=None, ping_interval=None) as socket:
        await request(socket, requests[0][0], {}, tally)
        wait = chance.uniform(0, PAUSE)
        while time.monotonic() + wait < end:
            await asyncio.sleep(wait)
            slug, settings = next(turns)
            seconds = await request(socket, slug, settings | {"seed": chance.randrange(2**31)}, tally)
            tally.seconds[name].append(seconds)
            wait = 0 if name == "heavy" else max(chance.uniform(0.5, 1.5) * PAUSE - seconds, 0)


async def load(server: Server, n_clients: int, minutes: float, heavy: bool) -> Tally:
    tally, slugs = Tally(), list(CHAPTERS)
    for slug in slugs:  # the lecturer has opened each page once
        await client(server.port, [(slug, {})], 0, 0, tally, slug)
    end = time.monotonic() + 60 * minutes
    async with asyncio.TaskGroup() as group:
        for number in range(n_clients):
            slug = slugs[number % len(slugs)]
            group.create_task(client(server.port, [(slug, {})], number, end, tally, f"/{slug}"))
        if heavy:
            group.create_task(client(server.port, HEAVY, -1, end, tally, "heavy"))
        while time.monotonic() < end:
            await asyncio.sleep(min(60, end - time.monotonic()))
            tally.memory.append(psutil.Process(server.process.pid).memory_info().rss / 1e9)
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clients", type=int, default=60)
    parser.add_argument("--minutes", type=float, default=15)
    parser.add_argument(
        "--heavy", action="store_true", help="add one client that repeats the heaviest requests"
    )
    options = parser.parse_args()
    if not (0 < options.clients <= MAX_CLIENTS and 0 < options.minutes <= MAX_MINUTES):
        parser.error(f"at most {MAX_CLIENTS} clients and {MAX_MINUTES} minutes")
    with Server() as server:
        tally = asyncio.run(load(server, options.clients, options.minutes, options.heavy))
    everyone = [seconds for name, times in tally.seconds.items() if name != "heavy" for seconds in times]
    print("| Clients on | Requests | Median | 95th percentile | Slowest |\n|---|---|---|---|---|")
    for name, times in [*sorted(tally.seconds.items()), ("all pages", everyone)]:
        print(
            f"| {name} | {len(times):,} | "
            + " | ".join(f"{s:.2f} s" for s in np.percentile(times, [50, 95, 100]))
            + " |"
        )
    print("\nMemory each minute, in GB:", *(f"{size:.2f}" for size in tally.memory))
    print(f"Errors: {len(tally.errors)}", *sorted(set(tally.errors))[:10], sep="\n")
    raise SystemExit(bool(tally.errors))


if __name__ == "__main__":
    main()
