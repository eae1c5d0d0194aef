"""A typed function of x, or of x and y."""

from numpy.typing import ArrayLike

from mcmc_core.arrays import Floats
from mcmc_core.checks import count, real_array
from mcmc_core.errors import InputError
from mcmc_core.lazy import cached_property
from mcmc_core.targets.language.latex import typeset
from mcmc_core.targets.language.meaning import meaning
from mcmc_core.targets.language.parser import parse
from mcmc_core.targets.language.terms import Evaluator


class Formula:
    """A function such as ``x^2`` or ``sin(x) * (x > 4)``. Unlike a density, it may be negative.

    ``dim`` is 2 if the text names y, and otherwise 1, unless it is given.
    """

    def __init__(self, text: str, dim: int | None = None) -> None:
        tree = parse(text)
        names = tree.names()
        first = sorted(names & {"x", "z", "theta"})
        if len(first) > 1:
            raise InputError(
                f"The formula uses both {first[0]} and {first[1]}. Call the variable x, and a second one y."
            )
        self.dim = count("dim", 1 + ("y" in names) if dim is None else dim, high=2)
        if "y" in names and self.dim == 1:
            raise InputError("The formula uses y, but there is only one variable here. Write it in x.")
        self.text = text
        self.latex = typeset(tree)
        self.variables = (first[0] if first else "x", "y")[: self.dim]
        self.quantity = meaning(tree)

    def __repr__(self) -> str:
        return f"Formula({self.text!r})"

    def __call__(self, x: ArrayLike) -> Floats:
        """The value at each point, as for ``Target.log_density``; NaN where it is undefined."""
        points, shape = as_points(x, self.dim)
        return self._values(points)[0].reshape(shape)[()]

    @cached_property
    def _values(self) -> Evaluator:
        return Evaluator(self.quantity.value)


def as_points(x: ArrayLike, dim: int) -> tuple[Floats, tuple[int, ...]]:
    """``x`` as (point, axis), and the shape of one number per point. In 1-D each entry is a point."""
    array = real_array("The array of points", x)
    if dim > 1 and array.shape[-1:] != (dim,):
        raise InputError(f"Each point needs {dim} coordinates, but the points have shape {array.shape}.")
    return array.reshape(-1, dim), array.shape if dim == 1 else array.shape[:-1]
