"""The page's settings."""

from dataclasses import dataclass

from mcmc_core.targets.target import MAX_BOUND
from mcmc_ui.scenes.check_draws import CheckSettings
from mcmc_ui.scenes.plane_choice import PlaneOnlySettings, plane_formula_setting, plane_target_setting
from mcmc_ui.settings import choice, mistake, number, slider

MAX_PAGE_SWEEPS = 10_000
MAX_PAGE_CHAINS = 4

_START = ("start_x", "start_y")
_START_HELP = "Where both samplers begin. A click on either plot sets it too."


@dataclass(frozen=True)
class GibbsSettings(PlaneOnlySettings, CheckSettings):
    target: str = plane_target_setting("gaussian", resets=_START)
    formula: str = plane_formula_setting(resets=_START)
    scan: str = choice(
        "systematic",
        {"systematic": "Systematic", "random": "Random"},
        "Scan",
        "Systematic draws x and then y, in turn. Random picks the coordinate afresh for each update.",
        radio=True,
        when=lambda s: not s.simultaneous,
    )
    n_sweeps: int = slider(
        3_000,
        20,
        MAX_PAGE_SWEEPS,
        "Sweeps",
        "A sweep is one Gibbs update for each coordinate. Metropolis gets one step for each update.",
        log=True,
    )
    step_size: float = slider(
        1.0,
        0.01,
        10,
        "Metropolis step size",
        "The width of the proposal, as a multiple of the target's own spread along each axis.",
        log=True,
        when=lambda s: not s.simultaneous,
    )
    simultaneous: bool = mistake(
        "Update both at once",
        "Draw the new x given the old y, and the new y given the old x. The correct sampler runs beside it.",
    )
    burn_in: int = slider(
        100,
        0,
        MAX_PAGE_SWEEPS // 2,
        "Burn-in",
        "The first sweeps, left out while the chain forgets its start. It is at most half of the run.",
        log=True,
    )
    n_chains: int = slider(
        1,
        1,
        MAX_PAGE_CHAINS,
        "Chains",
        "Further chains start far from the first. The player follows the first.",
    )
    start_x: float | None = number(
        None, -MAX_BOUND, MAX_BOUND, "Start x", _START_HELP, placeholder="click a plot"
    )
    start_y: float | None = number(
        None, -MAX_BOUND, MAX_BOUND, "Start y", _START_HELP, placeholder="click a plot"
    )
    n_long: int = slider(
        20_000, 100, 100_000, "Sweeps", "How long each sampler runs at each correlation.", log=True
    )
    shared_correlation: float = slider(
        0.5, 0, 0.9, "Correlation ρ", "The correlation between every two coordinates.", step=0.05
    )
