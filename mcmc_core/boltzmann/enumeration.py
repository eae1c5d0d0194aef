"""Exact sums over an RBM's states.

Given one layer, the units of the other are independent and can be summed out by hand:

    ln p~(h) = c'h + sum_i softplus(b_i + (Wh)_i)

So only the smaller layer's states need listing; it is called ``h`` here, whichever it is.

Each ``h`` is split into a head and a tail, so that a unit's input is ``x = head[i] + tail[i]`` and
``exp(x)`` is the product of two table entries. With ``softplus(x) = max(x, 0) + ln(1 + exp(-|x|))``, and
one logarithm for a whole product, the inner loops hold no ``exp`` or ``log`` and cannot overflow.
"""

import numpy as np

from mcmc_core.arrays import Floats
from mcmc_core.boltzmann.units import all_states, log_sum_exp, normalised
from mcmc_core.compiled import kernel
from mcmc_core.errors import InputError

MAX_EXACT_UNITS = 20  # in the smaller layer

_TAIL_UNITS = 8  # so that a unit's tables stay in the processor's nearest cache
_TAIL_INPUT = 600.0  # exp(tail) stays finite; exp(head) may then overflow without harm
_FACTORS = 1000  # so many factors of at most 2 can be multiplied safely


def exact_work(n_visible: int, n_hidden: int) -> int:
    """The number of terms in an exact sum."""
    return 2 ** min(n_visible, n_hidden) * max(n_visible, n_hidden)


def log_partition(W: Floats, b: Floats, c: Floats) -> float:
    """``ln Z``."""
    if len(b) < len(c):
        return log_partition(W.T, c, b)
    heads, tails, head_input, tail_input = _split(W, b)
    return log_sum_exp(_log_weights(heads, tails, head_input, tail_input, c))


def model_means(W: Floats, b: Floats, c: Floats) -> tuple[Floats, Floats, Floats]:
    """``<v h'>``, ``<v>`` and ``<h>`` under the model."""
    if len(b) < len(c):
        hv, h, v = model_means(W.T, c, b)
        return hv.T, v, h
    heads, tails, head_input, tail_input = _split(W, b)
    p = normalised(_log_weights(heads, tails, head_input, tail_input, c))
    on_by_head, on_by_tail = np.zeros_like(head_input), np.zeros_like(tail_input)
    _add_on_probabilities(p, head_input, np.exp(-tail_input), on_by_head, on_by_tail, np.empty(len(tails)))
    vh = np.hstack([on_by_head @ heads, on_by_tail @ tails])
    return vh, on_by_head.sum(axis=1), np.concatenate([p.sum(axis=1) @ heads, p.sum(axis=0) @ tails])


def _split(W: Floats, b: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """The states of head and tail, and the input from each: (visible, head) and (visible, tail)."""
    n_hidden = W.shape[1]
    if n_hidden > MAX_EXACT_UNITS:
        raise InputError(
            f"An exact answer needs a layer of at most {MAX_EXACT_UNITS} units, but the smaller one has "
            f"{n_hidden}. Use fewer hidden units, or estimate ln Z with ais_log_partition."
        )
    reach = np.abs(W[:, ::-1][:, :_TAIL_UNITS]).cumsum(axis=1).max(axis=0)
    cut = n_hidden - int((reach <= _TAIL_INPUT).sum())
    heads, tails = all_states(cut), all_states(n_hidden - cut)
    return heads, tails, W[:, :cut] @ heads.T + b[:, None], W[:, cut:] @ tails.T


def _log_weights(heads: Floats, tails: Floats, head_input: Floats, tail_input: Floats, c: Floats) -> Floats:
    """``ln p~(h)``, shape (head, tail)."""
    cut = heads.shape[1]
    log_weights = (heads @ c[:cut])[:, None] + tails @ c[cut:]
    for first in range(0, len(head_input), _FACTORS):
        head, tail = head_input[first : first + _FACTORS], tail_input[first : first + _FACTORS]
        products = np.ones_like(log_weights)
        _add_softplus(head, tail, np.exp(tail), np.exp(-tail), log_weights, products)
        log_weights += np.log(products)
    return log_weights


@kernel
def _add_softplus(
    head: Floats, tail: Floats, exp_tail: Floats, exp_minus_tail: Floats, sums: Floats, products: Floats
) -> None:
    for s in range(head.shape[1]):
        for i in range(head.shape[0]):
            x = head[i, s]
            up, down = np.exp(x), np.exp(-x)
            for t in range(tail.shape[1]):
                sums[s, t] += max(x + tail[i, t], 0.0)
                products[s, t] *= 1.0 + min(up * exp_tail[i, t], down * exp_minus_tail[i, t])


@kernel
def _add_on_probabilities(
    p: Floats, head: Floats, exp_minus_tail: Floats, by_head: Floats, by_tail: Floats, joint: Floats
) -> None:
    """Sum ``P(h) P(v_i = 1 | h)`` over the tails, and over the heads."""
    for s in range(head.shape[1]):
        for i in range(head.shape[0]):
            down = np.exp(-head[i, s])
            for t in range(len(joint)):
                joint[t] = p[s, t] / (1.0 + down * exp_minus_tail[i, t])
                by_tail[i, t] += joint[t]
            total = 0.0
            for t in range(len(joint)):  # a loop of its own, so that the one above is vectorised
                total += joint[t]
            by_head[i, s] = total
