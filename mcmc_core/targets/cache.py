"""Keeping targets, whose exact answers are costly, and what has been worked out about them."""

import threading
from collections.abc import Callable
from functools import lru_cache, partial, wraps
from typing import Any, TypeVar

import cachetools
from cachetools.keys import hashkey

MAX_CACHED_BYTES = 100 * 2**20  # for all targets together

F = TypeVar("F", bound=Callable[..., Any])

_LEAST_BYTES = 2**20  # a target's terms, its program and its small answers
_COPIES = 6  # the cdf, the grid and the like come to several times the mesh that they are made from


def _size(target: Any) -> int:
    sketch = vars(target).get("sketch")
    return _LEAST_BYTES + (_COPIES * sketch.mesh_bytes if sketch else 0)


_targets: cachetools.LRUCache[Any, Any] = cachetools.LRUCache(MAX_CACHED_BYTES, _size)
_lock = threading.Lock()


def cached_target(make: F) -> F:
    """Keep the targets that ``make`` returns, in one cache that is bounded in bytes."""
    return cachetools.cached(_targets, partial(hashkey, make), _lock)(make)  # type: ignore[return-value]


def per_target(function: F) -> F:
    """Keep the latest small results of ``function(target, ...)`` on the target, so that they go with it.

    A plain ``lru_cache`` would keep every target in its keys alive.
    """

    @wraps(function)
    def wrapper(target: Any, *arguments: Any, **named: Any) -> Any:
        known = vars(target).setdefault("_known", {})
        if function not in known:
            known[function] = lru_cache(maxsize=64)(partial(function, target))
        return known[function](*arguments, **named)

    return wrapper  # type: ignore[return-value]
