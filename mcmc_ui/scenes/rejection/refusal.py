"""When no k is large enough: a picture of why, and a proposal that would work."""

import math
from typing import Any

import numpy as np
import streamlit as st

import mcmc_core as mc
from mcmc_core.monte_carlo.proposals import Proposal, log_proposal
from mcmc_ui.cache import cached
from mcmc_ui.player import Axis, Line, Panel, Scene
from mcmc_ui.player.component import chart
from mcmc_ui.scenes.independent.proposal import AUTOMATIC, chosen_proposal, proposal_name
from mcmc_ui.scenes.target_choice import chosen_target, density_curve, in_variable, show_typeset
from mcmc_ui.topic import Button

_OFFERS = {"student": "a Student t", "cauchy": "a Cauchy", "uniform": "a uniform", "mixture": "a mixture"}
N_DECADES = 12


@cached
def _acceptance(target: mc.Target, q: Proposal) -> float | None:
    """Z/k with the tight k, or None if there is no k."""
    try:
        return math.exp(target.sketch.log_z - mc.tight_envelope(target, q).log_k)
    except mc.NoEnvelopeError:
        return None


def better_proposal(s: Any, at_least: float = 0.0) -> Button | None:
    """The fitted proposal that keeps most darts. If none has a k, the offer is to watch this one fail."""
    target = chosen_target(s)
    rates = {family: _acceptance(target, mc.fitted_proposal(target, family)) or 0.0 for family in _OFFERS}
    # Heavier tails are the cure for a refusal, so they come first wherever they work.
    heavy = not at_least and max(rates["student"], rates["cauchy"]) > 0
    best = max(("student", "cauchy") if heavy else rates, key=rates.__getitem__)
    if rates[best] > at_least:
        changes = {**AUTOMATIC, "proposal": best, "k_factor": 1.0, "small_k": False}
        return Button(f"Use {_OFFERS[best]} proposal", changes)
    return None if at_least or s.small_k else Button("Run it anyway, with k too small", {"small_k": True})


def show_target_and_tails(s: Any) -> None:
    target = chosen_target(s)
    q = chosen_proposal(s, target)
    if not s.small_k and _acceptance(target, q) is None:
        chart(_tails(target, q), "tails", height=330)
        st.caption(
            "On a logarithmic axis, multiplying by k only slides the proposal up. Wherever the gap between "
            "the curves keeps growing, no slide is enough.",
            text_alignment="center",
        )
    show_typeset(s, in_variable(target.latex, "z"))


def _tails(target: mc.Target, q: Proposal) -> Scene:
    low, high = target.plot_range[0]
    reach = (high - low) * (0.15 if np.isfinite(target.support[0]).all() else 2)
    limits = (
        max(low - reach, target.support[0, 0] - 0.15 * (high - low)),
        min(high + reach, target.support[0, 1] + 0.15 * (high - low)),
    )
    x, pdf, _ = density_curve(target.sketch, limits)
    top = pdf.max()
    floor = top * 10.0**-N_DECADES
    layers = [
        Line(x, np.maximum(pdf, floor / 10), 3, color="target", name="target p(z)"),
        Line(
            x,
            np.exp(log_proposal(q, x)).clip(floor / 10),
            3,
            color="proposal",
            name=f"q = {proposal_name(q)}",
        ),
    ]
    return Scene(
        [Panel("tails", layers, Axis("z", limits), Axis("density", (floor, 5 * top), log=True))],
        description="The target and the proposal on a logarithmic axis.",
    )
