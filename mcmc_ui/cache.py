"""One cache for all results, shared by every visitor and bounded in bytes."""

import contextlib
import dataclasses
import sys
import threading
from collections.abc import Callable, Hashable, Mapping
from functools import wraps
from operator import itemgetter
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import cachetools
import numpy as np

from mcmc_ui.settings import Settings, Upload

MAX_CACHE_BYTES = 400 * 2**20

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])


def size_in_bytes(root: object) -> int:
    """Roughly the memory that ``root`` keeps alive, each array counted once."""
    seen, waiting, total = set(), [root], 0
    while waiting:
        value = waiting.pop()
        if id(value) in seen:
            continue
        seen.add(id(value))
        total += sys.getsizeof(value)
        if isinstance(value, np.ndarray):
            waiting.append(value.base)  # a view holds on to the whole of its base
        elif isinstance(value, Mapping):
            waiting += [*value.keys(), *value.values()]
        elif isinstance(value, list | tuple):
            waiting += value
        elif type(value).__module__.startswith("mcmc_") and hasattr(value, "__dict__"):
            waiting += vars(value).values()
        elif dataclasses.is_dataclass(value):
            waiting += [getattr(value, field.name, None) for field in dataclasses.fields(value)]
    return total


_results: cachetools.LRUCache[Hashable, tuple[Any, int]] = cachetools.LRUCache(MAX_CACHE_BYTES, itemgetter(1))
_turns: WeakValueDictionary[Hashable, threading.Semaphore] = WeakValueDictionary()
_lock = threading.Lock()


def remember(key: Hashable, compute: Callable[[], T]) -> T:
    """The result stored under ``key``, computed if it is not there. Callers must not change it."""
    with _lock:
        turn = _turns.setdefault(key, threading.Semaphore())
    with turn:  # when a class opens the same page, one computes and the others wait for it
        with _lock:
            entry = _results.get(key)
        if entry is None:
            result = compute()
            entry = result, size_in_bytes((key, result))  # the key may hold an upload's bytes
            with _lock, contextlib.suppress(ValueError):  # a result larger than the whole cache is not kept
                _results[key] = entry
    return entry[0]


def cached(function: F) -> F:
    """Keep a costly step that several runs share, such as reading an upload.

    Arguments must be hashable. One named ``progress`` is no part of the key.
    """

    @wraps(function)
    def wrapper(*args: Hashable, **kwargs: Hashable) -> Any:
        for argument in (*args, *kwargs.values()):
            require_uploads(argument)
        named = tuple(entry for entry in kwargs.items() if entry[0] != "progress")
        return remember((function, args, named), lambda: function(*args, **kwargs))

    return wrapper  # type: ignore[return-value]


def require_uploads(value: object) -> None:
    """Refuse a file known only by its digest. Otherwise a link would open another visitor's cached upload."""
    for item in vars(value).values() if isinstance(value, Settings) else [value]:
        if isinstance(item, Upload):
            item.read_bytes()
