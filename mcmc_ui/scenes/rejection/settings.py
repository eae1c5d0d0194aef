"""The settings of the rejection page."""

from dataclasses import dataclass

from mcmc_ui.scenes.independent.proposal import MAX_SHOWN, ProposalSettings, f_setting
from mcmc_ui.scenes.repeats import repeat_switch
from mcmc_ui.settings import mistake, slider


@dataclass(frozen=True)
class RejectionSettings(ProposalSettings):
    k_factor: float = slider(
        1.0,
        0.1,
        10,
        "k (× the tight k)",
        "At 1 the envelope just touches the target. Higher wastes darts; lower leaves part of the target "
        "uncovered.",
        log=True,
        when=lambda s: not s.small_k,
    )
    n_darts: int = slider(2000, 10, MAX_SHOWN, "Darts", "How many proposals to make.", log=True)
    small_k: bool = mistake(
        "Take k too small",
        "Use 0.3 of the tight k, or 3Z where no k is large enough. More darts are kept, but from the wrong "
        "curve.",
    )
    repeat: bool = repeat_switch()
    f: str = f_setting("z", when=lambda s: s.repeat)
    ratio: float = slider(
        1.01,
        1.0,
        1.5,
        "Width of q ÷ width of p",
        "How much wider the proposal is than the target, along every axis.",
        step=0.01,
    )
    max_dim: int = slider(
        1000, 2, 10_000, "Highest dimension", "The dimension rises from 1 to this.", log=True
    )
    n_each: int = slider(
        10_000, 10, 1_000_000, "Darts in each dimension", "How many proposals to make.", log=True
    )
