"""The page's settings."""

from dataclasses import dataclass
from typing import Any

from mcmc_core.samplers.entrants import ENTRANTS
from mcmc_core.targets.target import MAX_BOUND
from mcmc_ui.scenes.plane_choice import (
    PLANE_CONTROLS,
    PLANE_MORE,
    PlaneSettings,
    plane_formula_setting,
    plane_target_setting,
)
from mcmc_ui.settings import choice, choices, number, slider, toggle

MAX_PAGE_STEPS = 10_000
MAX_PAGE_BUDGET = 500_000
MAX_RACERS = 4

TARGET_CONTROLS = (*PLANE_CONTROLS, "heads", "tails")
TARGET_MORE = ("start_x", "start_y", *PLANE_MORE, "prior_a", "prior_b")

RACERS = {key: entrant.title for key, entrant in ENTRANTS.items()}
SAMPLERS = {key: title for key, title in RACERS.items() if key not in ("metropolis", "gibbs")} | {
    "mala": "Langevin (MALA)",
    "hmc": "Hamiltonian (HMC)",
    "nuts": "No-U-Turn (NUTS)",
}
# A cheap step does less, so those samplers need more of them.
_USUAL_STEPS = {"adaptive": 6_000, "tempering": 6_000, "mala": 6_000, "slice": 3_000}
_START = ("start_x", "start_y")
_START_HELP = "Where the run begins. A click on the target sets it too. One-dimensional targets have no y."


def _for(*samplers: str) -> Any:
    return lambda s: s.sampler in samplers


@dataclass(frozen=True)
class SamplerSettings(PlaneSettings):
    target: str = plane_target_setting("banana", dims=(2, 1), resets=_START)
    formula: str = plane_formula_setting(resets=_START)
    sampler: str = choice(
        "hmc",
        SAMPLERS,
        "Sampler",
        "Whose mechanism to replay. How it works describes each.",
        then=lambda s: {"n_steps": _USUAL_STEPS.get(s.sampler, 1_600)},
        resets=("tuned", "slow_from"),
    )
    n_steps: int = slider(
        1_600, 20, MAX_PAGE_STEPS, "Steps", "Each step gives one draw for each chain.", log=True
    )
    tuned: bool = toggle(
        True,
        "Automatic step size",
        "Let the sampler choose its step size. Switch this off to set one yourself.",
        when=lambda s: s.sampler != "adaptive",
    )
    step_size: float = slider(
        0.3,
        0.001,
        100,
        "Step size",
        "ε for MALA, HMC and NUTS; the slice's width w; evolution's γ; the coldest rung's σ.",
        log=True,
        when=lambda s: not s.tuned and s.sampler != "adaptive",
    )
    n_leapfrog: int = slider(
        10, 1, 100, "Leapfrog steps L", "The length of each path.", log=True, when=_for("hmc")
    )
    n_rungs: int = slider(5, 2, 10, "Rungs", "How many temperatures the ladder has.", when=_for("tempering"))
    hottest: float = slider(
        50.0,
        1,
        10_000,
        "Hottest temperature",
        "At temperature T a valley is T times shallower, in log density.",
        log=True,
        when=_for("tempering"),
    )
    population: int = slider(
        10, 4, 30, "Population", "How many chains lend each other their differences.", when=_for("evolution")
    )
    spread_out: bool = toggle(
        False,
        "Start spread out",
        "Scatter the population over the whole target, in place of around the start.",
        when=_for("evolution"),
    )
    goal: float = slider(
        0.9,
        0.5,
        0.99,
        "Acceptance goal",
        "The step is tuned until this share is accepted. Higher means shorter steps and fewer divergences.",
        step=0.01,
        when=lambda s: s.tuned and s.sampler in ("hmc", "nuts"),
    )
    jitter: bool = toggle(
        True,
        "Vary the step size",
        "Give each path from half to one and a half times the step size.",
        when=_for("hmc"),
    )
    max_depth: int = slider(
        8, 1, 8, "Most doublings", "A path that has not turned by then is cut short.", when=_for("nuts")
    )
    warm_up: int = slider(
        400,
        0,
        MAX_PAGE_STEPS // 2,
        "Warm-up",
        "The first steps, at most half of the run. The sampler adapts in them, and estimates leave them out.",
        log=True,
    )
    slow_from: int = number(
        1,
        1,
        MAX_PAGE_STEPS,
        "Slow motion from step",
        "A few steps from this one on are shown move by move. Every other step is one frame.",
        display=True,
    )
    start_x: float | None = number(
        None, -MAX_BOUND, MAX_BOUND, "Start x", _START_HELP, placeholder="click the plot"
    )
    start_y: float | None = number(
        None, -MAX_BOUND, MAX_BOUND, "Start y", _START_HELP, placeholder="click the plot"
    )
    racers: tuple[str, ...] = choices(
        ("metropolis", "gibbs", "hmc", "nuts"),
        RACERS,
        "Samplers",
        "Two to four. Each tunes itself, and pays for that from its budget.",
        MAX_RACERS,
        placeholder="pick two to four",
    )
    budget: int = slider(
        30_000,
        1_000,
        MAX_PAGE_BUDGET,
        "Budget",
        "Evaluations for each sampler. A value of the density counts as one, and so does a gradient.",
        log=True,
    )
    climbers: tuple[str, ...] = choices(
        ("metropolis", "mala", "hmc"),
        RACERS,
        "Samplers",
        "Up to four.",
        MAX_RACERS,
        placeholder="pick up to four",
    )
    shared_correlation: float = slider(
        0.0, 0, 0.9, "Correlation ρ", "The correlation between every two coordinates.", step=0.05
    )
    dimension_budget: int = slider(
        20_000,
        5_000,
        100_000,
        "Budget",
        "Evaluations for each sampler in 100 dimensions. Fewer dimensions need fewer.",
        log=True,
    )
    walk_steps: int = slider(
        2_500,
        500,
        50_000,
        "Steps",
        "For each step size, shared among 20 walks. Low dimensions get more.",
        log=True,
    )
