"""One reported number, beside the exact answer where there is one."""

import math
from dataclasses import dataclass

from mcmc_core.estimate import Estimate


@dataclass(frozen=True)
class Comparison:
    """What a run measured, and what it should be.

    ``measured`` is NaN where the run gives no honest value; ``missing`` then says why ("stuck").
    ``exact`` is a number, NaN if the quantity does not exist, a few words if it cannot be had
    ("too large to enumerate"), or None if there is nothing to compare with, as for an ESS.
    """

    label: str
    measured: float | Estimate
    exact: float | str | None = None
    exact_label: str = "exact"
    percent: bool = False
    missing: str = "none"
    help: str = ""

    @property
    def estimate(self) -> Estimate:
        return self.measured if isinstance(self.measured, Estimate) else Estimate(self.measured)

    @property
    def exact_value(self) -> float:
        """The exact answer as a number, NaN if there is none."""
        return math.nan if self.exact is None or isinstance(self.exact, str) else self.exact

    @property
    def disagrees(self) -> bool:
        """Whether the gap is too large to be chance. A bound, or a rival's score, may differ freely."""
        return self.exact_label == "exact" and self.estimate.disagrees_with(self.exact_value)

    @property
    def value_text(self) -> str:
        return self.missing if math.isnan(self.estimate.value) else self._text(self.estimate.value)

    @property
    def error_text(self) -> str:
        error = self.estimate.standard_error
        if not math.isfinite(error) or math.isnan(self.estimate.value):
            return ""
        return significant(100 * error, 2) + "%" if self.percent else significant(error, 2)

    @property
    def exact_text(self) -> str:
        if self.exact is None or isinstance(self.exact, str):
            return self.exact or ""
        return "does not exist" if math.isnan(self.exact) else self._text(self.exact)

    def _text(self, number: float) -> str:
        """Four digits, or as many as it takes for the standard error to show in them."""
        error, digits = self.estimate.standard_error, 4
        if 0 < error < abs(number) < math.inf:
            digits = min(
                max(digits, math.floor(math.log10(abs(number))) - math.floor(math.log10(error)) + 1), 12
            )
        if 1e-9 < 1 - number < 1e-4 and math.isnan(error):  # a rate or probability of 0.999998 is not 1
            digits = 1 - math.floor(math.log10(1 - number))
        return significant(100 * number, digits) + "%" if self.percent else significant(number, digits)

    def __str__(self) -> str:
        error = f" ± {self.error_text}" if self.error_text else ""
        exact = f" ({self.exact_label}: {self.exact_text})" if self.exact_text else ""
        return f"{self.label}: {self.value_text}{error}{exact}"


_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def significant(number: float, digits: int = 3) -> str:
    """A number as people write it: 0.0512, −3.6, 12,345 or 3.17×10⁻⁵."""
    if not math.isfinite(number):
        return {math.inf: "∞", -math.inf: "−∞"}.get(number, "undefined")
    if number == 0:
        return "0"
    mantissa, exponent = f"{number:.{digits - 1}e}".split("e")
    if -4 <= int(exponent) < 9:
        decimals = max(digits - 1 - int(exponent), 0)
        text, power = f"{number:,.{decimals}f}", ""
    else:
        text, power = mantissa, "×10" + str(int(exponent)).translate(_SUPERSCRIPTS)
    if "." in text:
        text = text.rstrip("0").rstrip(".")
    return text.replace("-", "−") + power
