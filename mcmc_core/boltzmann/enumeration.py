"""Exact sums over an RBM's states.

Given one layer, the units of the other are independent and can be summed out by hand:

    p~(h) = exp(c'h) prod_i (1 + exp(b_i + (Wh)_i))

So only the smaller layer's states need listing; it is called ``h`` here, whichever it is.

Each ``h`` is split into a head and a tail, and so is a unit's input: ``x + t``. With a table of ``exp(t)``,

    1 + exp(x + t) = exp(max(x, 0)) (off + on exp(t)),    off = exp(-max(x, 0)),    on = exp(min(x, 0))

The loops over the tails then hold no ``exp``, and take a logarithm only before a product could overflow.
"""

import math
from collections.abc import Callable

import numpy as np

from mcmc_core.arrays import Floats
from mcmc_core.boltzmann.layers import parts_of, theta_of
from mcmc_core.boltzmann.units import log_sum_exp
from mcmc_core.compiled import inlined, jitable, kernel
from mcmc_core.errors import InputError
from mcmc_core.exponential import exp

MAX_EXACT_UNITS = 20  # in the smaller layer

_TAIL_UNITS = 8  # so that a unit's table stays in the processor's nearest cache
_ROOM = 600.0  # a number from exp(-600) to exp(600) is safe in double precision
_TERMS_AT_ONCE = 2**28  # about a tenth of a second


def exact_work(n_visible: int, n_hidden: int) -> int:
    """The number of terms in an exact sum."""
    return 2 ** min(n_visible, n_hidden) * max(n_visible, n_hidden)


def log_partition(W: Floats, b: Floats, c: Floats, pulse: Callable[[], object] = lambda: None) -> float:
    """``ln Z``. A long sum calls ``pulse`` now and then."""
    _check_size(W)
    theta = theta_of(W, b, c) if len(b) >= len(c) else theta_of(W.T, c, b)
    exp_tail, reach = _tails(theta)
    n_heads, at_once = 2 ** min(W.shape) // exp_tail.shape[1], _TERMS_AT_ONCE // (len(theta) << _TAIL_UNITS)
    sums = []
    for first in range(0, n_heads, at_once):
        if first:
            pulse()
        sums.append(log_sum_exp(_log_weights(theta, exp_tail, reach, first, min(at_once, n_heads - first))))
    return log_sum_exp(np.array(sums))


def model_means(W: Floats, b: Floats, c: Floats) -> tuple[Floats, Floats, Floats]:
    """``<v h'>``, ``<v>`` and ``<h>`` under the model."""
    _check_size(W)
    return parts_of(exact_means(theta_of(W, b, c)))


def _check_size(W: Floats) -> None:
    if min(W.shape) > MAX_EXACT_UNITS:
        raise InputError(
            f"An exact answer needs a layer of at most {MAX_EXACT_UNITS} units, but the smaller one has "
            f"{min(W.shape)}. Use fewer hidden units, or estimate ln Z with ais_log_partition."
        )


@kernel
def exact_means(theta: Floats) -> Floats:
    """``<v h'>``, laid out like ``theta``."""
    is_wide = theta.shape[0] < theta.shape[1]
    means = _means(_transposed(theta) if is_wide else theta)
    return _transposed(means) if is_wide else means


@jitable
def _means(theta: Floats) -> Floats:
    """Sum ``P(h) P(v_i = 1 | h)`` over the tails of each head, and over the heads of each tail."""
    exp_tail, reach = _tails(theta)
    n_hidden, n_tails = theta.shape[1] - 1, exp_tail.shape[1]
    p = _log_weights(theta, exp_tail, reach, np.int64(0), 2**n_hidden // n_tails)  # type: ignore[arg-type]
    _normalise(p.reshape(p.size))
    means, by_tail, p_on = np.zeros(theta.shape), np.empty(n_tails), np.empty(n_tails)
    for i in range(len(theta)):
        for t in range(n_tails):
            by_tail[t] = 0.0
        for head in range(len(p)):
            _, off, on = _head_terms(theta, i, head * n_tails)
            for t in range(n_tails):
                p_on[t] = on * exp_tail[i, t] / (off + on * exp_tail[i, t])
                by_tail[t] += p[head, t] * p_on[t]
            _add_where_on(means, i, head * n_tails + (1 << n_hidden), np.dot(p[head], p_on))
        for t in range(n_tails):
            _add_where_on(means, i, t, by_tail[t])
    return means


@kernel
def _tails(theta: Floats) -> tuple[Floats, Floats]:
    """``exp(t)`` as (visible, tail), and a bound on each unit's ``|ln(off + on exp(t))|``.

    Hidden unit ``j`` is bit ``j`` of a state's number. The tail is as many low bits as keep ``exp(t)`` safe.
    """
    n_units, reach = min(_TAIL_UNITS, theta.shape[1] - 1), np.empty(len(theta))
    for i in range(len(theta)):
        lowest = highest = 0.0
        for j in range(n_units):
            low, high = lowest + min(theta[i, j], 0.0), highest + max(theta[i, j], 0.0)
            if not max(-low, high) < _ROOM:
                n_units = j
                break
            lowest, highest = low, high
        reach[i] = max(-lowest, highest) + math.log(2)
    exp_tail = np.empty((len(theta), 1 << n_units))
    for i in range(len(theta)):
        exp_tail[i, 0] = 1.0
        for j in range(n_units):
            factor = math.exp(theta[i, j])
            for t in range(1 << j):
                exp_tail[i, (1 << j) + t] = factor * exp_tail[i, t]
    return exp_tail, reach


@kernel
def _log_weights(theta: Floats, exp_tail: Floats, reach: Floats, first_head: int, n_heads: int) -> Floats:
    """``ln p~(h)``, shape (head, tail)."""
    n_tails = exp_tail.shape[1]
    log_weights, products = np.zeros((n_heads, n_tails)), np.empty(n_tails)
    for head in range(n_heads):
        i = 0
        while i < len(theta):
            log_scale = used = 0.0
            for t in range(n_tails):
                products[t] = 1.0
            while i < len(theta) and (used == 0 or used + reach[i] < _ROOM):
                scale, off, on = _head_terms(theta, i, (first_head + head) * n_tails)
                for t in range(n_tails):
                    products[t] *= off + on * exp_tail[i, t]
                log_scale, used, i = log_scale + scale, used + reach[i], i + 1
            for t in range(n_tails):
                log_weights[head, t] += log_scale + math.log(products[t])
    return log_weights


@inlined
def _head_terms(theta: Floats, i: int, state: int) -> tuple[float, float, float]:
    """``max(x, 0)``, ``off`` and ``on``. The last unit is never off: its factor is ``exp(c'h)``."""
    x, j = theta[i, -1], 0
    while state >> j:
        x, j = x + (state >> j & 1) * theta[i, j], j + 1
    if i == len(theta) - 1:
        return x, 0.0, 1.0
    small = math.exp(-abs(x))
    return max(x, 0.0), small if x > 0 else 1.0, 1.0 if x > 0 else small


@inlined
def _add_where_on(means: Floats, i: int, state: int, probability: float) -> None:
    for j in range(means.shape[1]):
        means[i, j] += (state >> j & 1) * probability


@jitable
def _normalise(log_weights: Floats) -> None:
    """Turn them into probabilities, in place."""
    top, total = -math.inf, 0.0
    for s in range(len(log_weights)):
        top = max(top, log_weights[s])
    for s in range(len(log_weights)):
        log_weights[s] = exp(log_weights[s] - top)
    for s in range(len(log_weights)):
        total += log_weights[s]
    for s in range(len(log_weights)):
        log_weights[s] /= total


@jitable
def _transposed(matrix: Floats) -> Floats:
    result = np.empty((matrix.shape[1], matrix.shape[0]))
    for i in range(matrix.shape[0]):
        for j in range(matrix.shape[1]):
            result[j, i] = matrix[i, j]
    return result
