"""What a layer's attribute can be: one value, one for each item, or values that change with the step.

A scene of ``n_steps`` steps has playhead positions 0 to ``n_steps``; 0 is before the first step.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

from numpy.typing import ArrayLike


@dataclass(frozen=True)
class PerStep:
    """Values that change with the step. The shape is (row,), (row, item), or (row, height, width).

    With ``n_steps + 1`` rows, step t shows row t. With ``n_steps`` rows, step t shows row t - 1 and
    step 0 shows nothing. With fewer rows, give either ``at``, the rising steps at which the rows take
    over, or ``row``, each step's row (-1 for nothing).
    """

    values: ArrayLike
    at: ArrayLike | None = None
    row: ArrayLike | None = None


Value: TypeAlias = ArrayLike | PerStep


@dataclass(frozen=True)
class Pick:
    """A colour, shape or text chosen from ``options`` by whole numbers or booleans. -1 picks nothing."""

    options: Sequence[str]
    index: Value


@dataclass(frozen=True)
class Ramp:
    """Numbers shown as a blend through ``colors``, from ``low`` to ``high``. NaN is not drawn."""

    values: Value
    colors: Sequence[str] = ("paper", "target")
    low: float = 0.0
    high: float = 1.0


Color: TypeAlias = str | Pick | Ramp
