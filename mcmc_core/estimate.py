"""A Monte Carlo estimate, and how it stands against the exact answer."""

import math
from dataclasses import dataclass

Z_95 = 1.959963984540054  # half the width of a 95% normal interval, in standard errors
SURPRISING = 4.0  # standard errors; chance alone goes this far about once in 16,000 runs


@dataclass(frozen=True)
class Estimate:
    """A value and its standard error, which is NaN where no honest one exists."""

    value: float
    standard_error: float = math.nan

    @property
    def interval(self) -> tuple[float, float]:
        """The nominal 95% interval."""
        return self.value - Z_95 * self.standard_error, self.value + Z_95 * self.standard_error

    def errors_from(self, exact: float) -> float:
        """The distance from ``exact`` in standard errors; NaN if either is unknown."""
        distance = abs(self.value - exact)
        if math.isclose(self.value, exact, rel_tol=1e-9) and not math.isnan(self.standard_error):
            return 0.0  # an estimator without variance still differs from the truth by rounding
        return distance * math.inf if self.standard_error == 0 else distance / self.standard_error

    def disagrees_with(self, exact: float) -> bool:
        """Whether the distance from ``exact`` is too large to be chance."""
        return self.errors_from(exact) > SURPRISING
