"""Where randomness comes from: a seed or a Generator, split into independent streams."""

import reprlib
from typing import TypeAlias

import numpy as np

from mcmc_core.errors import InputError

Seed: TypeAlias = int | np.random.Generator | None
MAX_SEED_WORDS = 1_000  # NumPy also takes a list of whole numbers for a seed


def generator(rng: Seed) -> np.random.Generator:
    """The Generator for a seed. ``None`` gives a fresh, unrepeatable one."""
    try:
        if np.iterable(rng) and len(rng) > MAX_SEED_WORDS:
            raise ValueError
        return np.random.default_rng(rng)
    except (TypeError, ValueError):
        raise InputError(
            f"rng must be a whole number from 0 up, or a NumPy Generator, not {reprlib.repr(rng)}."
        ) from None


def streams(rng: Seed, n: int) -> list[np.random.Generator]:
    """``n`` independent Generators.

    With one stream for each chain and each kind of draw, a longer run begins like a shorter one,
    and adding a chain leaves the others as they were.
    """
    return generator(rng).spawn(n)
