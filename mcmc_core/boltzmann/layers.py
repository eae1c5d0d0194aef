"""An RBM's two conditionals, compiled and in single precision, for learning and annealing.

A bias is a weight to a unit that is always on. So each layer gets such a unit at its end, and one matrix
``theta = [[W, b], [c', 0]]`` holds every parameter. States and probabilities are (chain, unit + 1).
"""

import numpy as np

from mcmc_core.arrays import Bools, Floats, Ints
from mcmc_core.boltzmann.products import product
from mcmc_core.compiled import jitable, kernel
from mcmc_core.exponential import exp32


def theta_of(W: Floats, b: Floats, c: Floats) -> Floats:
    return np.ascontiguousarray(np.block([[W, b[:, None]], [c, 0]]))


def parts_of(theta: Floats) -> tuple[Floats, Floats, Floats]:
    """Copies of ``W``, ``b`` and ``c``, in double precision."""
    theta = theta.astype(np.float64)
    return theta[:-1, :-1], theta[:-1, -1], theta[-1, :-1]


def with_on_unit(rows: Floats | Bools) -> Floats:
    """The rows in single precision, each ending in a 1."""
    extended = np.ones((len(rows), rows.shape[1] + 1), dtype=np.float32)
    extended[:, :-1] = rows
    return extended


@jitable
def up(v: Floats, theta: Floats) -> Floats:
    """``P(h = 1 | v)``."""
    return probabilities(product(v, theta))


@jitable
def block_step(p_h: Floats, theta: Floats, noise: Ints) -> tuple[Floats, Floats, Floats, Floats]:
    """Draw ``h``, then ``v`` given ``h``. Returns ``h``, ``P(v | h)``, ``v`` and the next ``P(h | v)``."""
    h = draw(p_h, noise)
    p_v = probabilities(product(h, theta.T))
    v = draw(p_v, noise)
    return h, p_v, v, up(v, theta)


@kernel
def probabilities(inputs: Floats) -> Floats:
    """The sigmoid, in place, with the last unit held on."""
    flat, one = inputs.flat, np.float32(1)
    for i in range(inputs.size):
        flat[i] = one - one / (one + exp32(flat[i]))
    for row in range(len(inputs)):
        inputs[row, -1] = one
    return inputs


@kernel
def draw(p: Floats, noise: Ints) -> Floats:
    """Switch each unit on if ``u < p``. ``u`` takes as many random bits as single precision holds.

    The bits are those of NumPy's ``SFC64``, made here because a Generator costs a call for each number.
    """
    on, bits = np.empty(p.shape, np.float32), np.empty(p.size + 1, np.uint32)
    a, b, c, counter = noise[0], noise[1], noise[2], noise[3]
    for i in range((p.size + 1) // 2):
        word = a + b + counter
        bits[2 * i], bits[2 * i + 1] = word, word >> 32
        a, b, c, counter = b ^ (b >> 11), c + (c << 3), (c << 24 | c >> 40) + word, counter + np.uint64(1)
    noise[0], noise[1], noise[2], noise[3] = a, b, c, counter
    for i in range(p.size):
        on.flat[i] = np.float32(np.int32(bits[i] >> 8)) * np.float32(2.0**-24) < p.flat[i]
    return on


def new_noise(rng: np.random.Generator) -> Ints:
    """The state of the random bits, which every draw moves on."""
    return np.random.SFC64(rng.integers(2**63)).state["state"]["state"]
