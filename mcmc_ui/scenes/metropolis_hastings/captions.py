"""One step of Metropolis-Hastings in symbols, numbers and words."""

from typing import Any

import numpy as np

import mcmc_core as mc
from mcmc_ui.player import Caption, PerStep, Pick
from mcmc_ui.scenes.metropolis_hastings.pictures import Frame, compact_logs, log_acceptance, path

_METROPOLIS = (
    r"A = \min\left(1, \frac{\tilde p(x')}{\tilde p(x)}\right)",
    r"= \min\left(1, \frac{<<p_new:exp>>}{<<p_now:exp>>}\right)",
    "= <<A:exp>>",
)
_HASTINGS = (
    r"A = \min\left(1, \frac{\tilde p(x') \,/\, q(x' \mid x)}{\tilde p(x) \,/\, q(x \mid x')}\right)",
    r"= \min\left(1, \frac{<<p_new:exp>> \,/\, <<q_there:exp>>}{<<p_now:exp>> \,/\, <<q_back:exp>>}\right)",
    r"= \min\left(1, \frac{<<w_new:exp>>}{<<w_now:exp>>}\right)",
    "= <<A:exp>>",
)
_REMARKS = (
    "",
    " Burn-in: not counted.",
    " It counts again.",
    " Wrong: this repeat is not counted.",
    " Wrong: the Hastings term is missing from A.",
    " Wrong: the first x′ fell outside and was drawn again.",
    " Wrong: this is burn-in, yet it is counted.",
    " Thinning throws this draw away.",
)
_NONE, _BURN_IN, _AGAIN, _DROPPED, _NO_HASTINGS, _REDRAWN, _KEPT, _THINNED = range(len(_REMARKS))


def narration(frame: Frame, run: mc.MetropolisRun, burn_in: int, thin: int = 1) -> dict[str, Any]:
    """A scene's captions and slots, for the run's first chain."""
    with_hastings = not run.proposal.symmetric and run.mistake != "no_hastings"
    formula, x = _HASTINGS if with_hastings else _METROPOLIS, f"<<x:{frame.digits}>>"
    draw = "The weight of x′ is <<w_new:exp>>, against <<w_now:exp>>. " * with_hastings + "u = <<u>>"
    uphill = "" if with_hastings else ", as x′ is not downhill"
    outside = _METROPOLIS if with_hastings else formula  # there the weights may be 0 / 0
    captions = [
        Caption(
            f"The chain starts at {x}. Each step draws x′ from q, and accepts it with probability A.",
            formula[0],
        ),
        Caption(f"{draw} > A = <<A:exp>>: rejected, stay at {x}.<<remark>>", formula, "rejected"),
        Caption(f"{draw} < A = <<A:exp>>: accepted, move to {x}.<<remark>>", formula, "accepted"),
        Caption(f"{draw} < A = 1{uphill}: accepted, move to {x}.<<remark>>", formula, "accepted"),
        Caption(
            f"x′ is outside the support, so A = 0: rejected, stay at {x}.<<remark>>", outside, "rejected"
        ),
    ]
    log_a = log_acceptance(run)
    outcome = np.select([np.isneginf(run.log_p_proposed[0]), log_a == 0], [4, 3], 1 + run.accepted[0])
    logs = {
        "A": log_a,
        "p_now": np.r_[run.log_p_starts[0], run.log_p_current[0]],
        "p_new": run.log_p_proposed[0],
    }
    if with_hastings:
        logs |= {"q_there": run.log_q_forward[0], "q_back": run.log_q_backward[0]}
        logs |= {"w_new": run.log_weights[0][0], "w_now": run.log_weights[1][0]}
    slots: dict[str, Any] = {name: PerStep(compact_logs(values)) for name, values in logs.items()}
    slots |= {"x": PerStep(frame.compact(path(run))), "u": PerStep(run.u[0].astype(np.float32))}
    slots["remark"] = Pick(_REMARKS, PerStep(_remarks(run, burn_in, thin)))
    return {"n_steps": run.n_steps, "captions": captions, "caption": np.r_[0, outcome], "slots": slots}


def _remarks(run: mc.MetropolisRun, burn_in: int, thin: int) -> np.ndarray:
    early, rejected = np.arange(run.n_steps) < burn_in, ~run.accepted[0]
    cases = {
        _REDRAWN: run.redrawn[0],
        _NO_HASTINGS: np.full_like(early, run.mistake == "no_hastings" and not run.proposal.symmetric),
        _DROPPED: rejected & (run.mistake == "drop_rejected"),
        _KEPT: early & (run.mistake == "keep_burn_in"),
        _BURN_IN: early,
        _THINNED: ~run.counted(burn_in, thin)[0],
        _AGAIN: rejected,
    }
    return np.select(list(cases.values()), list(cases), _NONE)
