"""Choosing the proposal q, and the function f."""

from dataclasses import dataclass
from typing import Any

import streamlit as st

import mcmc_core as mc
from mcmc_core.comparison import significant
from mcmc_core.monte_carlo.fitting import MAX_BELLS
from mcmc_core.monte_carlo.proposals import MAX_PARAMETER, Proposal
from mcmc_core.monte_carlo.rare_events import MAX_THRESHOLD
from mcmc_ui.scenes.target_choice import (
    TargetSettings,
    chosen_target,
    in_variable,
    show_target,
    target_setting,
)
from mcmc_ui.settings import Changes, choice, number, rows, slider, text
from mcmc_ui.topic import Button, Pointer

MAX_SHOWN = 100_000  # draws in one replay
FAMILIES = {
    "normal": "Normal",
    "student": "Student t, 3 degrees of freedom",
    "cauchy": "Cauchy",
    "uniform": "Uniform",
    "mixture": "Mixture of normals",
}
AUTOMATIC: Changes = {"centre": None, "scale": None, "width": 1.0, "bells": ()}
REFIT = Button(
    "Fit the proposal to the target",
    AUTOMATIC,
    "Go back to the automatic centre and width.",
    when=lambda s: any(getattr(s, name) != value for name, value in AUTOMATIC.items()),
)


def f_setting(default: str, **more: Any) -> Any:
    return text(
        default,
        "Function f",
        "What to average: `x` for the mean, `x^2`, `sin(x)`, or a condition such as `x > 5` for a "
        "probability.",
        **more,
    )


def threshold_setting() -> Any:
    return slider(
        4.0, 0, MAX_THRESHOLD, "Threshold", "The event is that a standard normal Z exceeds this.", step=0.25
    )


def show_target_and_f(s: Any) -> None:
    """Both, typeset: a view's ``preview``."""
    show_target(s)
    f = mc.Formula(s.f, dim=1)
    st.latex(in_variable(f"f(x) = {f.latex}", "x"))


def _single(s: Any) -> bool:
    return s.proposal != "mixture"


def _bell_table(s: Any) -> Any:
    import pandas as pd

    try:
        bells = s.bells or mc.fitted_bells(chosen_target(s))
    except mc.InputError:  # the run reports what is wrong with the target
        bells = [(1.0, 0.0, 1.0)]
    return pd.DataFrame(list(bells), columns=["weight", "centre", "standard deviation"])


@dataclass(frozen=True)
class ProposalSettings(TargetSettings):
    target: str = target_setting(resets=tuple(AUTOMATIC))
    proposal: str = choice(
        "normal",
        FAMILIES,
        "Proposal q",
        "The easy distribution that is really drawn from. Normal tails are lightest, and Cauchy tails "
        "heaviest. A mixture is edited under the picture.",
    )
    width: float = slider(
        1.0,
        0.1,
        10,
        "Width of q (× its scale)",
        "Stretches or narrows the proposal. Its scale is fitted to the target, or set under More settings.",
        log=True,
    )
    centre: float | None = number(
        None,
        -MAX_PARAMETER,
        MAX_PARAMETER,
        "Centre of q",
        "A click on the picture sets it too.",
        when=_single,
    )
    scale: float | None = number(
        None,
        0,
        MAX_PARAMETER,
        "Scale of q",
        "A normal's standard deviation, a t's or Cauchy's scale, or half a uniform's length.",
        when=_single,
    )
    bells: tuple[tuple[float, ...], ...] = rows(
        "The bells of the mixture",
        "number",
        MAX_BELLS,
        (3, 3),
        help="One normal bell in each row. The weights need not add up to 1.",
        show=_bell_table,
        growable=True,
        when=lambda s: not _single(s),
    )


def chosen_proposal(s: Any, target: mc.Target) -> Proposal:
    return mc.fitted_proposal(target, s.proposal, s.centre, s.scale, s.width, s.bells or None)


def proposal_name(q: Proposal) -> str:
    """As a lecturer would write it."""

    def written(number: float, digits: int = 12) -> str:
        return significant(number, digits).replace(",", "")  # here a comma parts two arguments

    if isinstance(q, mc.Uniform):
        return f"U({written(q.low)}, {written(q.high)})"
    if not isinstance(q, mc.Normal | mc.StudentT):
        return "a mixture"
    centre, scale = written(q.loc), written(q.scale, 3)
    if isinstance(q, mc.Normal):
        return f"N({centre}, {scale}²)"
    return f"{'Cauchy' if isinstance(q, mc.Cauchy) else 't₃'}({centre}, {scale})"


def centre_at_click(s: Any, trial: Any, pointer: Pointer) -> Changes:
    """Move the proposal to the click, rounded to about a hundredth of the picture."""
    low, high = trial.run.target.plot_range[0]
    return {"centre": round(pointer.x, 2 - int(f"{high - low:e}".split("e")[1]))} if _single(s) else {}
