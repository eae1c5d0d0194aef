"""Choosing how to get a density's exact answers, and refusing formulas that are not densities."""

import math

from mcmc_core.errors import InputError
from mcmc_core.targets.densities import Density, TermDensity
from mcmc_core.targets.exact import Exact, ExactUnknown, NotIntegrable
from mcmc_core.targets.exact_1d import THOROUGH, Exact1D, blind_panels, landmarks_of
from mcmc_core.targets.exact_2d import Exact2D
from mcmc_core.targets.exact_gaussian import ExactGaussian
from mcmc_core.targets.language.terms import ONE


def survey(source: Density, names: tuple[str, ...]) -> Exact:
    """Where the mass is and how much there is. The result is not yet verified to be accurate."""
    exact = _integrated(source, names)
    if not (exact.log_z > -1e13 and source.log_density(exact.typical_point[None])[0] > -math.inf):
        raise InputError(
            "The formula is zero or undefined everywhere within the bounds, or too small to work with. "
            "Change it, or widen the bounds."
        )
    return exact


def _integrated(source: Density, names: tuple[str, ...]) -> Exact:
    if len(names) == 1:
        low, high = source.bounds[0]
        landmarks = landmarks_of(source.signal(0), low, high)
        effort = THOROUGH._replace(blind=blind_panels(source.terms))
        return Exact1D(lambda x: source.logs(x[:, None]), low, high, landmarks, names[0], effort)
    if source.is_quadratic(*range(len(names))):
        return ExactGaussian(source, names)
    if len(names) == 2:
        try:
            return Exact2D(source, names)
        except ExactUnknown:  # too much work; a sketch still gives a start and a plotting range
            return Exact2D(source, names, is_sketch=True)
    raise ExactUnknown("quadrature works in one or two dimensions only")


def refuse_negative(source: TermDensity, names: tuple[str, ...]) -> None:
    """Refuse a formula whose negative part is more than the rounding of a zero."""
    if source.quantity.sign is ONE:
        return
    negative = TermDensity(-source.quantity, source.bounds)
    try:
        part = _integrated(negative, names)
        if part.log_z == -math.inf:
            return
        if part.log_z < _log_mass(source, names) + math.log(1e-10):
            return
        examples = part.typical_point[None]
    except NotIntegrable:
        examples = negative.points_inside()
    place = ", ".join(f"{name} = {x:.3g}" for name, x in zip(names, examples[:1].ravel(), strict=False))
    raise InputError(
        f"The formula is negative{place and ' at '}{place}, and a density never is. "
        "Add bounds that leave that part out, or, if this is the logarithm of the density, say so."
    )


def _log_mass(source: Density, names: tuple[str, ...]) -> float:
    try:
        return _integrated(source, names).log_z
    except NotIntegrable:
        return -math.inf
