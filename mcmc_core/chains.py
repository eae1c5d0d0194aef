"""The record that every run of Markov chains shares: where each chain stood after each step."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from mcmc_core import checks
from mcmc_core.arrays import Floats
from mcmc_core.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

MAX_STEPS = 10_000_000
MAX_CHAINS = 1_000
MAX_RECORDED = 20_000_000  # steps x chains x dimensions


def check_size(n_steps: int, n_chains: int, dim: int) -> tuple[int, int]:
    """The numbers of steps and of chains, if a record of that size is allowed."""
    n_steps = checks.count("The number of steps", n_steps, high=MAX_STEPS)
    n_chains = checks.count("The number of chains", n_chains, high=MAX_CHAINS)
    if n_steps * n_chains * dim > MAX_RECORDED:
        raise InputError(
            f"Steps × chains × dimensions is {n_steps * n_chains * dim:,}, and may be at most "
            f"{MAX_RECORDED:,}. Take fewer steps or fewer chains."
        )
    return n_steps, n_chains


def coordinate_names(dim: int) -> tuple[str, ...]:
    """``x`` and ``y``, as in a formula, or ``x1``, ``x2``, ... beyond two dimensions."""
    return ("x", "y")[:dim] if dim <= 2 else tuple(f"x{i + 1}" for i in range(dim))


@dataclass(frozen=True, eq=False)
class Chains:
    """A run of chains. Each sampler's run extends this with the numbers behind its decisions.

    ``draws[c, t]`` is the state of chain ``c`` after ``t + 1`` steps, so the burn-in is included and the
    starting point is not.
    """

    draws: Floats  # (chain, step, dim)
    names: tuple[str, ...] = field(default=(), kw_only=True)  # one for each dimension

    def __post_init__(self) -> None:
        if not self.names:
            object.__setattr__(self, "names", coordinate_names(self.dim))

    @property
    def n_chains(self) -> int:
        return self.draws.shape[0]

    @property
    def n_steps(self) -> int:
        return self.draws.shape[1]

    @property
    def dim(self) -> int:
        return self.draws.shape[2]

    def kept(self, burn_in: int = 0, thin: int = 1) -> Floats:
        """Every ``thin``-th draw after the burn-in, as (chain, draw, dim)."""
        return self.draws[:, self._kept_steps(burn_in, thin)]

    def step_statistics(self) -> dict[str, NDArray[Any]]:
        """What else was recorded at each step, by name, as (chain, step) arrays."""
        return {}

    def to_dataframe(self, burn_in: int = 0, thin: int = 1) -> "pd.DataFrame":
        """One row for each step of each chain. Chains and steps count from 1."""
        import pandas as pd

        steps = self._kept_steps(burn_in, thin)
        chain, step = np.indices((self.n_chains, self.n_steps)) + 1
        # Pairs, not a dict: a user's variable may itself be called "step".
        columns = [("chain", chain), ("step", step), *self._variables(), *self.step_statistics().items()]
        return pd.concat([pd.Series(values[:, steps].ravel(), name=name) for name, values in columns], axis=1)

    def to_arviz(self, burn_in: int = 0, thin: int = 1) -> Any:
        """An ArviZ ``DataTree`` with the groups ``posterior`` and, if any, ``sample_stats``."""
        try:
            from arviz_base import from_dict
        except ImportError as error:
            raise ImportError("to_arviz needs ArviZ. Install it with: pip install arviz-base") from error

        steps = self._kept_steps(burn_in, thin)
        groups = {"posterior": dict(self._variables()), "sample_stats": self.step_statistics()}
        return from_dict(
            {
                group: {name: values[:, steps] for name, values in variables.items()}
                for group, variables in groups.items()
                if variables
            }
        )

    def _variables(self) -> list[tuple[str, Floats]]:
        return [(name, self.draws[:, :, i]) for i, name in enumerate(self.names)]

    def _kept_steps(self, burn_in: int, thin: int) -> slice:
        burn_in = checks.count("The burn-in", burn_in, low=0, high=self.n_steps - 1)
        return slice(burn_in, None, checks.count("The thinning", thin, high=self.n_steps))
