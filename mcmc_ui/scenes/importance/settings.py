"""The settings of the importance sampling page."""

from dataclasses import dataclass

from mcmc_core.monte_carlo.rare_events import MAX_THRESHOLD
from mcmc_ui.scenes.independent.proposal import MAX_SHOWN, ProposalSettings, f_setting, threshold_setting
from mcmc_ui.scenes.repeats import repeat_switch
from mcmc_ui.settings import mistake, slider


@dataclass(frozen=True)
class ImportanceSettings(ProposalSettings):
    f: str = f_setting("x")
    n_draws: int = slider(
        2000, 10, MAX_SHOWN, "Draws N", "How many draws to take from the proposal.", log=True
    )
    plain: bool = mistake(
        "Use plain weights",
        "Take mean(w f), as if p̃ were normalised, instead of dividing by the sum of the weights.",
    )
    repeat: bool = repeat_switch()
    n_picks: int = slider(1000, 10, MAX_SHOWN, "Picks", "How many times to pick one of the draws.", log=True)
    threshold: float = threshold_setting()
    shift: float = slider(
        4.0, 0, MAX_THRESHOLD + 2, "Centre of q", "The proposal is a standard normal moved here.", step=0.25
    )
    n_rare: int = slider(10_000, 10, MAX_SHOWN, "Draws N", "How many draws each method takes.", log=True)
    normalise: bool = mistake(
        "Self-normalise the weights",
        "Usually right, but not here: the sum of the weights rests on the few draws that land back near 0.",
    )
    ratio: float = slider(
        1.2,
        0.5,
        3.0,
        "Width of q ÷ width of p",
        "How much wider the proposal is, along every axis.",
        step=0.05,
    )
    max_dim: int = slider(
        1000, 2, 10_000, "Highest dimension", "The dimension rises from 1 to this.", log=True
    )
    n_each: int = slider(
        10_000, 100, 1_000_000, "Draws in each dimension", "How many draws to weigh.", log=True
    )
