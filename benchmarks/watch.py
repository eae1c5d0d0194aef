"""What one request costs a server: time, memory, and how long it keeps everyone else waiting."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import psutil


@dataclass
class Cost:
    seconds: float = 0.0
    stall: float = 0.0  # the longest time for which no other thread could run Python
    memory: int = 0  # the largest rise, in bytes


@contextmanager
def watched() -> Iterator[Cost]:
    cost, done, process = Cost(), threading.Event(), psutil.Process()
    started, held = time.perf_counter(), process.memory_info().rss

    def watch() -> None:
        last, finished = started, False
        while not finished:
            finished, now = done.wait(0.01), time.perf_counter()
            cost.stall, last = max(cost.stall, now - last), now
            cost.memory = max(cost.memory, process.memory_info().rss - held)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield cost
    finally:
        cost.seconds = time.perf_counter() - started
        done.set()
        watcher.join()


@contextmanager
def capped_memory(n_bytes: int) -> Iterator[None]:
    """Asking for more than ``n_bytes`` of further memory raises MemoryError, where the system can cap it."""
    process = psutil.Process()
    if not hasattr(process, "rlimit"):
        yield
        return
    before = process.rlimit(psutil.RLIMIT_AS)
    process.rlimit(psutil.RLIMIT_AS, (process.memory_info().vms + n_bytes, before[1]))
    try:
        yield
    finally:
        process.rlimit(psutil.RLIMIT_AS, before)
