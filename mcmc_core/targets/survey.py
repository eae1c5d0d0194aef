"""Choosing how to get a density's exact answers, and refusing formulas that are not densities.

Formulas come in links from strangers, so a first look must find the mass within ``MAX_SURVEY_WORK``, or
the formula is refused. Only a formula that has passed may take longer, for its exact answers.
"""

import math
from contextlib import suppress

from mcmc_core.errors import InputError
from mcmc_core.targets.densities import Density, TermDensity
from mcmc_core.targets.exact import Exact, ExactUnknown, NotIntegrable, limited_work
from mcmc_core.targets.exact_1d import THOROUGH, Exact1D, blind_panels, landmarks_of
from mcmc_core.targets.exact_2d import Exact2D, Plane
from mcmc_core.targets.exact_gaussian import ExactGaussian
from mcmc_core.targets.language.ranges import value_range
from mcmc_core.targets.language.terms import in_order

MAX_SURVEY_WORK = 8e8  # in additions: under a second

_FIRST_TRY = 2.5e8  # enough for the exact answers of most formulas in two variables
_USUAL_POINTS = 1.5e6  # that those answers take
_LOG_OF_NOTHING = -1e13  # a lower logarithm has no digits left after the point
_GAMMA_REACH = 1e8  # much further out, rounding turns gamma(x) / gamma(x + 3) into 1


def survey(source: Density, names: tuple[str, ...]) -> Exact:
    """Where the mass is and how much there is. The result is not yet verified to be accurate."""
    with limited_work(MAX_SURVEY_WORK):
        if isinstance(source, TermDensity):
            _refuse_negative(source, names)
        exact = _first_look(source, names)
    if isinstance(exact, Exact2D) and exact.is_sketch:
        with suppress(ExactUnknown):  # a sketch still gives a start and a plotting range
            exact = Exact2D(exact.plane, names)  # which carries on from the first try
    if not (exact.log_z > _LOG_OF_NOTHING and source.log_density(exact.typical_point[None])[0] > -math.inf):
        raise InputError(
            "The formula is zero or undefined everywhere within the bounds, or too small to work with. "
            "Change it, or widen the bounds."
        )
    return exact


def _first_look(source: Density, names: tuple[str, ...]) -> Exact:
    if len(names) == 1:
        return _on_line(source, names[0])
    if source.is_quadratic(*range(len(names))):
        return ExactGaussian(source, names)
    if len(names) > 2:
        raise ExactUnknown("quadrature works in one or two dimensions only")
    plane = Plane(source)
    if source.cost * _USUAL_POINTS < _FIRST_TRY:
        with suppress(ExactUnknown), limited_work(_FIRST_TRY):
            return Exact2D(plane, names)
    try:
        return Exact2D(plane, names, is_sketch=True)
    except NotIntegrable:  # or so it seems to a sketch, which does not reach as far
        with suppress(ExactUnknown):
            return Exact2D(plane, names)
        raise


def _on_line(source: Density, name: str) -> Exact1D:
    low, high = source.bounds[0]
    landmarks = landmarks_of(source.signal(0), low, high)

    def out_to(reach: float) -> Exact1D:
        effort = THOROUGH._replace(reach=reach, blind=blind_panels(source.terms))
        return Exact1D(
            lambda x: source.logs(x[:, None]), low, high, landmarks, name, effort, source.term, source.roof
        )

    try:
        return out_to(THOROUGH.reach)
    except NotIntegrable:
        if sum(term.operation == "lgamma" for term in in_order(source.terms)) < 2:
            raise
        return out_to(_GAMMA_REACH)


def _refuse_negative(source: TermDensity, names: tuple[str, ...]) -> None:
    """Refuse a formula whose negative part is more than the rounding of a zero."""
    if value_range(source.quantity.sign, *map(tuple, source.bounds.clip(-1e70, 1e70)))[0] > 0:
        return
    negative = TermDensity(-source.quantity, source.bounds)
    try:
        part = _first_look(negative, names)
        if part.log_z < _LOG_OF_NOTHING or part.log_z < _log_mass(source, names) + math.log(1e-10):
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
        return _first_look(source, names).log_z
    except NotIntegrable:
        return -math.inf
