"""The settings of the Monte Carlo page."""

from dataclasses import dataclass

from mcmc_ui.scenes.independent.proposal import MAX_SHOWN, f_setting, threshold_setting
from mcmc_ui.scenes.repeats import repeat_switch
from mcmc_ui.scenes.target_choice import TargetSettings
from mcmc_ui.settings import slider


@dataclass(frozen=True)
class MonteCarloSettings(TargetSettings):
    n_darts: int = slider(2000, 10, MAX_SHOWN, "Darts", "How many darts to throw.", log=True)
    f: str = f_setting("x^2")
    n_draws: int = slider(
        10_000, 10, MAX_SHOWN, "Draws N", "How many independent draws to average.", log=True
    )
    threshold: float = threshold_setting()
    n_points: int = slider(
        10_000, 10, 100_000, "Points N", "Each method may work out f at this many points.", log=True
    )
    max_dim: int = slider(15, 2, 24, "Highest dimension", "The dimension rises from 1 to this.")
    repeat: bool = repeat_switch()
