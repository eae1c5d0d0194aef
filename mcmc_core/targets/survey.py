"""Choosing how to get a density's exact answers, and refusing formulas that are not densities.

Formulas come in links from strangers, so a first look must find the mass within ``MAX_SURVEY_WORK``, or
the formula is refused. Only a formula that has passed may take longer, for its exact answers.
"""

import math
from contextlib import suppress
from functools import partial

from mcmc_core.errors import InputError
from mcmc_core.targets.densities import Density, TermDensity
from mcmc_core.targets.exact import Exact, ExactUnknown, NotIntegrable, limited_work
from mcmc_core.targets.exact_1d import THOROUGH, Exact1D, blind_panels, landmarks_of
from mcmc_core.targets.exact_2d import Exact2D, Plane
from mcmc_core.targets.exact_gaussian import ExactGaussian
from mcmc_core.targets.integration.quadrature import SKETCH, Effort
from mcmc_core.targets.language.ranges import value_range
from mcmc_core.targets.language.terms import in_order

MAX_SURVEY_WORK = 7.5e8  # in additions: under a second

_FIRST_TRY = 2.5e8  # enough for the exact answers of most formulas
_USUAL_POINTS = 1.5e6  # that those answers take in two dimensions
_LOG_OF_NOTHING = -1e13  # a lower logarithm has no digits left after the point
_GAMMA_REACH = 1e8  # much further out, rounding turns gamma(x) / gamma(x + 3) into 1


def survey(source: Density, names: tuple[str, ...]) -> Exact:
    """Where the mass is and how much there is. The result is not yet verified to be accurate."""
    with limited_work(MAX_SURVEY_WORK):
        if isinstance(source, TermDensity):
            _refuse_negative(source, names)
        exact = _first_look(source, names)
    with suppress(ExactUnknown):  # a sketch still gives a start and a plotting range
        if exact.is_sketch and not isinstance(exact, Exact2D):
            exact = _on_line(source, names[0])
        elif exact.is_sketch and isinstance(exact, Exact2D) and exact.is_worth_refining():
            exact = Exact2D(exact.plane, names)  # which carries on from the first try
    if not (exact.log_z > _LOG_OF_NOTHING and source.log_density(exact.typical_point[None])[0] > -math.inf):
        raise InputError(
            "The formula is zero or undefined everywhere within the bounds, or too small to work with. "
            "Change it, or widen the bounds."
        )
    return exact


def _first_look(source: Density, names: tuple[str, ...]) -> Exact:
    """The exact answers if they come cheaply, and otherwise a sketch."""
    if len(names) > 1 and source.is_quadratic(*range(len(names))):
        return ExactGaussian(source, names)
    if len(names) > 2:
        raise ExactUnknown("quadrature works in one or two dimensions only")
    integrated = (
        partial(_on_line, source, names[0]) if len(names) == 1 else partial(Exact2D, Plane(source), names)
    )
    if len(names) == 1 or source.cost * _USUAL_POINTS < _FIRST_TRY:
        with suppress(ExactUnknown), limited_work(_FIRST_TRY):
            return integrated()
    try:
        return integrated(is_sketch=True)
    except NotIntegrable:  # or so it seems to a sketch, which does not reach as far
        with suppress(ExactUnknown):
            return integrated()
        raise


@limited_work()
def _on_line(source: Density, name: str, is_sketch: bool = False) -> Exact1D:
    low, high = source.bounds[0]
    landmarks = landmarks_of(source.signal(0), low, high)

    def with_effort(effort: Effort) -> Exact1D:
        return Exact1D(
            lambda x: source.logs(x[:, None]), low, high, landmarks, name, effort, source.term, source.roof
        )

    effort = SKETCH if is_sketch else THOROUGH._replace(blind=blind_panels(source.terms))
    try:
        return with_effort(effort)
    except NotIntegrable:
        if is_sketch or sum(term.operation == "lgamma" for term in in_order(source.terms)) < 2:
            raise
        return with_effort(effort._replace(reach=_GAMMA_REACH))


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
