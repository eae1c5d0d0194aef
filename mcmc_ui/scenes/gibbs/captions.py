"""What each step of the side-by-side view did, in numbers and in words."""

from typing import Any

import numpy as np

import mcmc_core as mc
from mcmc_core.gibbs_sampling.record import Updates
from mcmc_ui.player import Caption, PerStep

_START = Caption(
    "Both samplers start at (<<x0>>, <<y0>>). Gibbs will cut a slice through the density along one axis, and "
    "draw from it: that is the conditional."
)
_GIBBS = "Gibbs draws {0}′ = <<drawn>> given {1} = <<fixed>>, and always accepts. "


def _ratio(axis: int) -> list[str]:
    """The Metropolis-Hastings ratio of an update, whose proposal is the conditional."""
    moved, fixed = ("x", "y") if axis == 0 else ("y", "x")
    new = "x', y" if axis == 0 else "x, y'"
    return [
        rf"A = \frac{{\tilde p({new}) \,/\, p({moved}' \mid {fixed})}}"
        rf"{{\tilde p(x, y) \,/\, p({moved} \mid {fixed})}}",
        r"= \frac{<<p_new:exp>> \,/\, <<q_new:exp>>}{<<p_old:exp>> \,/\, <<q_old:exp>>}",
        r"= \frac{<<area:exp>>}{<<area:exp>>} = 1",
    ]


def _shown(values: np.ndarray) -> PerStep:
    """Three digits are shown, also of e to these powers, so single precision serves for moderate values."""
    sizes = np.abs(values[np.isfinite(values) & (values != 0)])
    return PerStep(values.astype(np.float32) if ((sizes > 1e-30) & (sizes < 1e3)).all() else values)


def _slots(updates: Updates) -> dict[str, Any]:
    rows = np.arange(len(updates.axis))
    (p_old, p_new), (q_old, q_new) = updates.log_p, updates.log_q
    per_step = {
        "drawn": updates.proposed[rows, updates.axis],
        "fixed": updates.given[rows, 1 - updates.axis],
        "p_old": p_old,
        "p_new": p_new,
        "q_old": q_old,
        "q_new": q_new,
        "area": updates.log_area,
    }
    start = {"x0": updates.path[0, 0], "y0": updates.path[0, 1]}
    return start | {name: _shown(values) for name, values in per_step.items()}


def beside_metropolis(updates: Updates, rival: mc.MetropolisRun) -> dict[str, Any]:
    """The ``captions``, ``caption`` and ``slots`` of the scene."""
    outcomes = (
        "Metropolis: u = <<u>> > A = <<A>>, rejected.",
        "Metropolis: u = <<u>> < A = <<A>>, accepted.",
    )
    captions = [
        Caption(_GIBBS.format(*names) + outcome, _ratio(axis), "accepted")
        for axis, names in enumerate(("xy", "yx"))
        for outcome in outcomes
    ]
    return {
        "captions": [_START, *captions],
        "caption": np.r_[0, 1 + 2 * updates.axis + rival.accepted[0]],
        "slots": _slots(updates) | {"u": _shown(rival.u[0]), "A": PerStep(rival.acceptance_probability[0])},
    }


def beside_mistake(updates: Updates, wrong: Updates) -> dict[str, Any]:
    captions = [
        Caption(
            "Both draw x′ given y. Gibbs moves to x′ = <<drawn>>; the mistake keeps x′ = <<new_x>> aside.",
            _ratio(0),
            "accepted",
        ),
        Caption(
            "Gibbs draws y′ given the new x = <<fixed>>. The mistake uses the old x = <<old_x>>, so its "
            "y′ = <<new_y>> knows nothing of its x′ = <<new_x>>.",
            _ratio(1),
            "wrong",
        ),
    ]
    theirs = {"old_x": wrong.given[:, 0], "new_x": wrong.path[1:, 0], "new_y": wrong.path[1:, 1]}
    return {
        "captions": [_START, *captions],
        "caption": np.r_[0, 1 + updates.axis],
        "slots": _slots(updates) | {name: _shown(values) for name, values in theirs.items()},
    }
