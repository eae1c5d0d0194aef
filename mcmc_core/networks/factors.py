"""Factors: tables of logarithms over a few nodes, whose product is an unnormalised distribution."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from mcmc_core.arrays import Floats
from mcmc_core.categorical import log_of


@dataclass(frozen=True, eq=False)
class Factor:
    """``log_values`` has one axis for each node in ``scope``."""

    scope: tuple[int, ...]
    log_values: Floats

    def given(self, observed: Mapping[int, int]) -> "Factor":
        """The slice that agrees with the observed nodes."""
        if not any(node in observed for node in self.scope):
            return self
        index = tuple(observed.get(node, slice(None)) for node in self.scope)
        scope = tuple(node for node in self.scope if node not in observed)
        return Factor(scope, np.asarray(self.log_values[index]))

    def aligned(self, scope: Sequence[int]) -> Floats:
        """The values with one axis for each node of a wider scope, ready to broadcast."""
        order = sorted(range(len(self.scope)), key=lambda axis: scope.index(self.scope[axis]))
        return self.log_values.transpose(order)[
            (*(slice(None) if n in self.scope else None for n in scope), ...)
        ]

    def summed_to(self, nodes: Sequence[int]) -> "Factor":
        """The factor with all its other nodes summed out."""
        axes = tuple(axis for axis, node in enumerate(self.scope) if node not in nodes)
        if not axes:
            return self
        scope = tuple(node for node in self.scope if node in nodes)
        return Factor(scope, log_sum(self.log_values, axes).squeeze(axes))

    @property
    def has_zeros(self) -> bool:
        return bool(self.log_values.min() == -np.inf)

    @property
    def support(self) -> "Factor":
        """The factor that is 1 wherever this one is not 0."""
        return Factor(self.scope, np.where(self.log_values > -np.inf, 0.0, -np.inf))


def product(factors: Iterable[Factor], scope: Sequence[int], sizes: Sequence[int]) -> Factor:
    """The factors multiplied together, over a scope that holds all of theirs."""
    log_values = np.zeros([sizes[node] for node in scope])
    for factor in factors:
        log_values += factor.aligned(scope)
    return Factor(tuple(scope), log_values)


def log_sum(log_values: Floats, axes: int | tuple[int, ...]) -> Floats:
    """log(sum(exp(log_values))) without underflow. The summed axes stay, with length 1."""
    top = np.maximum(log_values.max(axis=axes, keepdims=True), -1e300)
    return np.asarray(log_of(np.exp(log_values - top).sum(axis=axes, keepdims=True)) + top)


def shares(log_values: Floats, axis: int = -1) -> Floats:
    """The values scaled to sum to 1 along an axis; zeros where they are all zero."""
    return np.exp(log_values - np.maximum(log_sum(log_values, axis), -1e300))
