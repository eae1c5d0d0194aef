"""The page's settings, and the changes that follow when one of them changes."""

from dataclasses import dataclass
from typing import Any

import mcmc_core as mc
from mcmc_core.targets.target import MAX_BOUND
from mcmc_ui.scenes.check_draws import CheckSettings
from mcmc_ui.scenes.metropolis_hastings.runs import MISTAKES, chosen_proposal, step_unit
from mcmc_ui.scenes.repeats import repeat_switch
from mcmc_ui.scenes.target_choice import TargetSettings, chosen_target, formula_setting, target_setting
from mcmc_ui.settings import Changes, choice, mistake, number, slider, toggle

MIN_SIGMA, MAX_SIGMA, SIGMA = 0.01, 1000, 5.0
MAX_PAGE_STEPS = 100_000
MAX_PAGE_CHAINS = 8
PROPOSALS = {
    "normal": "Normal walk",
    "uniform": "Uniform walk",
    "cauchy": "Cauchy walk",
    "independence": "Independence (needs Hastings)",
    "lognormal": "Log-normal (needs Hastings)",
    "drift": "Drifting walk (needs Hastings)",
}
_PLAIN = {
    "proposal": "normal",
    "sigma": 1.0,
    "start": None,
    "n_steps": 20_000,
    "burn_in": 500,
    "moment": "mean",
}
# For each mistake, a problem on which it shows clearly.
EXAMPLES: dict[str, dict[str, Any]] = {
    "drop_rejected": _PLAIN | {"target": "normal", "sigma": 2.4, "moment": "variance"},
    "no_hastings": _PLAIN | {"target": "gamma", "proposal": "lognormal"},
    "redraw": _PLAIN | {"target": "exponential"},
    "keep_burn_in": _PLAIN | {"target": "normal", "start": 20.0, "n_steps": 1000, "burn_in": 200},
}


def on_slider(s: Any, sigma: float, digits: int = 2) -> float:
    """A step size as the slider holds it."""
    return min(max(float(f"{sigma / step_unit(s):.{digits}g}"), MIN_SIGMA), MAX_SIGMA)


def _fitting_step(s: Any) -> Changes:
    """A step size that suited the last target may be hopeless for this one."""
    if s.target == "bimodal":
        return {"sigma": SIGMA}
    try:
        return {"sigma": on_slider(s, mc.typical_step(chosen_target(s), chosen_proposal(s)))}
    except mc.InputError:  # the run meets the same fault, and reports it
        return {}


def _switch(name: str, label: str, help: str) -> Any:
    def set_up_example(s: Any) -> Changes:
        problems = [("bimodal", "normal", SIGMA)]
        problems += [(e["target"], e["proposal"], e["sigma"]) for e in EXAMPLES.values()]
        users_own = (s.target, s.proposal, s.sigma) not in problems
        return EXAMPLES[name] if getattr(s, name) and not users_own else {}

    help += " Unless you have set up a problem of your own, this also picks one on which the mistake shows."
    return mistake(label, help, resets=[other for other in MISTAKES if other != name], then=set_up_example)


@dataclass(frozen=True)
class MetropolisSettings(TargetSettings, CheckSettings):
    target: str = target_setting(resets=("start", "centre"), then=_fitting_step)
    formula: str = formula_setting(resets=("start", "centre"), then=_fitting_step)
    proposal: str = choice(
        "normal",
        PROPOSALS,
        "Proposal",
        "How x′ is drawn. The three walks are symmetric. The others favour one direction, which the Hastings "
        "term corrects. Log-normal steps need a target on the positive numbers.",
    )
    sigma: float = slider(
        SIGMA,
        MIN_SIGMA,
        MAX_SIGMA,
        "Step size σ",
        "The width of the proposal: how far a typical move reaches.",
        log=True,
    )
    drift: float = slider(
        0.3,
        -1.5,
        1.5,
        "Drift",
        "The mean step, as a multiple of σ.",
        step=0.1,
        when=lambda s: s.proposal == "drift",
    )
    centre: float | None = number(
        None,
        -MAX_BOUND,
        MAX_BOUND,
        "Centre of the proposal",
        "Every proposal is drawn around this point, wherever the chain is.",
        placeholder="the target's median",
        when=lambda s: s.proposal == "independence",
    )
    n_steps: int = slider(10_000, 10, MAX_PAGE_STEPS, "Steps", "How many moves a chain proposes.", log=True)
    burn_in: int = slider(
        500,
        0,
        MAX_PAGE_STEPS // 2,
        "Burn-in",
        "The first steps, left out while the chain forgets its start.",
        log=True,
    )
    start: float | None = number(
        None,
        -MAX_BOUND,
        MAX_BOUND,
        "Start",
        "Where the chain begins. A click on the plot sets it too.",
        placeholder="click the plot",
    )
    repeat: bool = repeat_switch()
    moment: str = choice(
        "mean",
        {"mean": "Mean", "variance": "Variance"},
        "Estimate",
        "The number to follow.",
        radio=True,
        when=lambda s: s.repeat or s.view == "mistakes",
    )
    n_chains: int = slider(
        4, 2, MAX_PAGE_CHAINS, "Chains", "Each has its own start and its own random numbers."
    )
    spread: bool = toggle(
        True,
        "Spread the starts out",
        "Chains that start together can agree with each other and all be wrong.",
    )
    ratio: float = slider(
        20.0,
        2,
        100,
        "Rivals",
        "The other two chains take steps this many times smaller and larger.",
        log=True,
    )
    drop_rejected: bool = _switch(
        "drop_rejected", "Drop the rejected steps", "Record a point only when the chain moves."
    )
    no_hastings: bool = _switch(
        "no_hastings",
        "Leave out the Hastings term",
        "Use p̃(x′) / p̃(x) although the proposal is not symmetric.",
    )
    redraw: bool = _switch(
        "redraw", "Redraw outside the support", "Propose again and again until the density at x′ is above 0."
    )
    keep_burn_in: bool = _switch(
        "keep_burn_in", "Keep the burn-in", "Count the way in from the start as draws."
    )
    thin: int = slider(
        1,
        1,
        100,
        "Thinning",
        "Keep only one draw in this many. It is not wrong, but it gains nothing.",
        log=True,
    )
