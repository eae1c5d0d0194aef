"""The built-in targets. Each is a formula like any that a user types, written from its parameters."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from mcmc_core.checks import one_of, real
from mcmc_core.errors import InputError
from mcmc_core.targets.models import (
    MAX_CORRELATION,
    MAX_PRIOR_COUNT,
    MAX_TOSSES,
    MIN_PRIOR_COUNT,
    coin_posterior,
    regression_posterior,
)
from mcmc_core.targets.target import Target


@dataclass(frozen=True)
class Parameter:
    name: str
    default: float
    low: float
    high: float


@dataclass(frozen=True)
class Entry:
    key: str
    title: str
    description: str
    dim: int
    make: Callable[..., Target]
    parameters: tuple[Parameter, ...] = ()

    def build(self, **values: Any) -> Target:
        """The target, with defaults for the parameters not given."""
        known = [parameter.name for parameter in self.parameters] + ["data"] * (self.key == "regression")
        for name in values.keys() - known:
            raise InputError(
                f"The target {self.key!r} has no {name!r}. It takes: {', '.join(known) or 'nothing'}."
            )
        for p in self.parameters:
            values[p.name] = real(p.name, values.get(p.name, p.default), p.low, p.high)
        return self.make(**values)


def _fixed(key: str, title: str, description: str, text: str, bounds: Any = None) -> Entry:
    return Entry(key, title, description, 1 + ("y" in text), lambda: Target.from_formula(text, bounds))


def _correlated(correlation: float) -> Target:
    cross = f"{'+' if correlation < 0 else '-'} 2*{abs(correlation):.12g}*x*y"
    return Target.from_formula(f"exp(-(x^2 {cross} + y^2)/(2*(1 - {abs(correlation):.12g}^2)))")


_POSITIVE = (0, None)

_ENTRIES = (
    _fixed(
        "bimodal",
        "Two hills",
        "The lecture's target: 30% of the mass near 0 and 70% near 10, with a valley between.",
        "0.3*exp(-0.2*x^2) + 0.7*exp(-0.2*(x-10)^2)",
    ),
    _fixed("normal", "Standard normal", "One bell, with mean 0 and variance 1.", "exp(-x^2/2)"),
    _fixed(
        "gamma", "Gamma(3, 1)", "Positive and skewed, with mean 3 and variance 3.", "x^2*exp(-x)", _POSITIVE
    ),
    _fixed(
        "exponential",
        "Exponential",
        "Highest at its edge, 0, which proposals often cross.",
        "exp(-x)",
        _POSITIVE,
    ),
    _fixed(
        "beta", "Beta(½, ½)", "Infinite at both edges, yet its area is finite.", "1/sqrt(x*(1-x))", (0, 1)
    ),
    _fixed("uniform", "Uniform", "Flat from 0 to 1, and zero elsewhere.", "1", (0, 1)),
    _fixed("laplace", "Laplace", "A sharp peak, and tails heavier than a normal's.", "exp(-|x|)"),
    _fixed("student", "Student t, 5 degrees of freedom", "A bell with heavy tails.", "(1 + x^2/5)^(-3)"),
    _fixed("cauchy", "Cauchy", "Tails so heavy that it has no mean and no variance.", "1/(1 + x^2)"),
    _fixed("lognormal", "Log-normal", "Positive, with a long right tail.", "exp(-log(x)^2/2)/x", _POSITIVE),
    _fixed("wiggly", "Rippled bell", "A bell with ripples on it.", "exp(-x^2/2)*(1 + sin(3x)^2)"),
    _fixed(
        "needle",
        "Hill and needle",
        "A third of the mass hides in a narrow spike that a sampler can miss altogether.",
        "exp(-x^2/2) + 10*exp(-200*(x-6)^2)",
    ),
    Entry(
        "coin",
        "A coin's bias (posterior)",
        "Prior times likelihood for the chance of heads. The product is easy; its area Z is the hard part.",
        1,
        coin_posterior,
        (
            Parameter("heads", 7, 0, MAX_TOSSES),
            Parameter("tails", 3, 0, MAX_TOSSES),
            Parameter("prior_a", 2, MIN_PRIOR_COUNT, MAX_PRIOR_COUNT),
            Parameter("prior_b", 2, MIN_PRIOR_COUNT, MAX_PRIOR_COUNT),
        ),
    ),
    Entry(
        "gaussian",
        "Correlated Gaussian",
        "Two standard normals. The stronger their correlation, the narrower the ridge.",
        2,
        _correlated,
        (Parameter("correlation", 0.9, -MAX_CORRELATION, MAX_CORRELATION),),
    ),
    _fixed(
        "banana",
        "Banana",
        "A curved ridge: no single step size or direction suits all of it.",
        "exp(-x^2/2 - 2*(y - x^2/2)^2)",
    ),
    _fixed(
        "ring", "Ring", "The mass lies on a circle, far from its own mean.", "exp(-8*(sqrt(x^2 + y^2) - 3)^2)"
    ),
    _fixed(
        "funnel",
        "Funnel",
        "Neal's funnel: y sets the spread of x, from a wide mouth down to a very narrow neck.",
        "exp(-y^2/18 - y/2 - x^2*exp(-y)/2)",
    ),
    _fixed(
        "funnel_reparameterised",
        "Funnel, reparameterised",
        "The funnel with x measured in units of its own spread, exp(y/2). The neck is gone.",
        "exp(-y^2/18 - x^2/2)",
    ),
    _fixed(
        "modes",
        "Separated modes",
        "Three hills that hold 50%, 30% and 20% of the mass, with deep valleys between them.",
        "0.5*e^(-2*((x+4)^2 + (y+2)^2)) + 0.3*e^(-2*((x-4)^2 + (y+2)^2)) + 0.2*e^(-2*(x^2 + (y-4)^2))",
    ),
    _fixed(
        "islands",
        "Two islands",
        "Two discs that share no x and no y, so no move along an axis leads from one to the other.",
        "((x+1.1)^2 + (y+1.1)^2 < 1) + ((x-1.1)^2 + (y-1.1)^2 < 1)",
    ),
    Entry(
        "regression",
        "A regression line (posterior)",
        "The intercept x and slope y of a line through data. A steeper line needs a lower intercept.",
        2,
        regression_posterior,
        (Parameter("noise", 1, 1e-6, 1e6), Parameter("prior_sd", 10, 1e-6, 1e6)),
    ),
)

CATALOGUE = {entry.key: entry for entry in _ENTRIES}


def catalogue_target(key: str, **parameters: Any) -> Target:
    """A built-in target, such as ``catalogue_target("gaussian", correlation=0.99)``."""
    return CATALOGUE[one_of("The target", key, CATALOGUE)].build(**parameters)
