"""The yardsticks for a model's mean log-likelihood, in nats per row."""

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core.boltzmann import units


def best_log_likelihood(rows: ArrayLike) -> float:
    """What no model can beat on these rows: each distinct row given exactly its share."""
    _, counts = np.unique(units.row_keys(units.binary_rows("rows", rows)), return_counts=True)
    shares = counts / counts.sum()
    return float(shares @ np.log(shares))


def independent_log_likelihood(rows: ArrayLike, held_out: ArrayLike | None = None) -> float:
    """What any model should beat: independent units fitted to ``rows``, and scored on them or ``held_out``.

    A value that ``rows`` never shows counts as if seen half a time, or one held-out row would score -inf.
    """
    fitted = units.binary_rows("rows", rows)
    scored = fitted if held_out is None else units.binary_rows("held_out", held_out, fitted.shape[1])
    p, on, least = fitted.mean(axis=0), scored.mean(axis=0), 0.5 / len(fitted)
    return float(on @ np.log(np.maximum(p, least)) + (1 - on) @ np.log(np.maximum(1 - p, least)))
