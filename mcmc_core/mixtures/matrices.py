"""Triangular factors of small covariance matrices, for kernels. Each function takes a stack (k, dim, dim).

With ``A = L L'`` and ``L`` lower triangular, ``x' A^-1 x = |L^-1 x|^2`` and ``log|A| = 2 sum_a log L_aa``.
"""

import math

import numpy as np

from mcmc_core.arrays import Floats
from mcmc_core.compiled import kernel


@kernel
def cholesky(A: Floats) -> Floats:
    """``L``. A direction in which ``A`` is thinner than rounding is given that thickness."""
    L = np.zeros(A.shape)
    for k in range(len(A)):
        for a in range(A.shape[1]):
            for b in range(a + 1):
                rest = A[k, a, b]
                for c in range(b):
                    rest -= L[k, a, c] * L[k, b, c]
                L[k, a, b] = rest / L[k, b, b] if b < a else math.sqrt(max(rest, 1e-16 * A[k, a, a]))
    return L


@kernel
def triangular_inverse(L: Floats) -> Floats:
    """``L^-1``, by forward substitution."""
    inverse = np.zeros(L.shape)
    for k in range(len(L)):
        for a in range(L.shape[1]):
            for b in range(a + 1):
                rest = 1.0 if b == a else 0.0
                for c in range(b, a):
                    rest -= L[k, a, c] * inverse[k, c, b]
                inverse[k, a, b] = rest / L[k, a, a]
    return inverse


@kernel
def log_determinant(L: Floats, k: int) -> float:
    """``log|A_k|``."""
    total = 0.0
    for a in range(L.shape[1]):
        total += 2 * math.log(L[k, a, a])
    return total


@kernel
def inverse_and_log_determinant(A: Floats) -> tuple[Floats, Floats]:
    L = cholesky(A)
    whiten, inverse, log_det = triangular_inverse(L), np.zeros(A.shape), np.zeros((len(A),))
    for k in range(len(A)):
        log_det[k] = log_determinant(L, k)
        for a in range(A.shape[1]):
            for b in range(A.shape[1]):
                for c in range(A.shape[1]):
                    inverse[k, a, b] += whiten[k, c, a] * whiten[k, c, b]
    return inverse, log_det
