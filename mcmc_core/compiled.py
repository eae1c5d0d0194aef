"""Compiling the sequential loops.

``@kernel`` marks a loop that numba compiles on first use and keeps on disk. ``@jitable`` marks a helper
that both kernels and plain Python can call. A kernel's ``.py_func`` is the same loop, uncompiled.
"""

import hashlib
import inspect
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.extending import register_jitable

F = TypeVar("F", bound=Callable[..., Any])


def jitable(function: F, **options: bool) -> F:
    """Let kernels call ``function``. From Python it stays the plain function."""
    function.fingerprint = _fingerprint(function)  # type: ignore[attr-defined]
    return register_jitable(error_model="numpy", **options)(function)


def inlined(function: F) -> F:
    """As ``jitable``, for a hot helper that takes arrays: a real call would count references to each."""
    return jitable(function, forceinline=True)


def uncounted(function: F) -> F:
    """As ``inlined``, for a helper that makes no array and returns none: its views need no counting."""
    return jitable(function, forceinline=True, _nrt=False)


def kernel(function: F) -> F:
    """Compile ``function``. It releases the GIL, and divides by zero as NumPy does."""
    fingerprint = _fingerprint(function)
    # numba names its cache file after the function and watches only the function's own source file.
    function.__qualname__ += f"_{fingerprint}"
    try:
        compiled: Any = numba.njit(cache=True, nogil=True, error_model="numpy")(function)
    except RuntimeError:  # no folder is writable, so compile afresh in each process
        compiled = numba.njit(nogil=True, error_model="numpy")(function)
    compiled.fingerprint = fingerprint
    return compiled


def _fingerprint(function: Callable[..., Any]) -> str:
    """A hash of the function's file and of every compiled function that the file imports by name."""
    digest = hashlib.sha256(Path(inspect.getfile(function)).read_bytes())
    for value in list(vars(sys.modules[function.__module__]).values()):
        if callable(value) and isinstance(imported := getattr(value, "fingerprint", None), str):
            digest.update(imported.encode())
    return digest.hexdigest()[:12]
