"""Choosing a one-dimensional target, from the catalogue or by formula, and drawing it."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import streamlit as st

import mcmc_core as mc
from mcmc_core.targets.catalogue import CATALOGUE
from mcmc_core.targets.language.tokens import MAX_FORMULA_LENGTH
from mcmc_core.targets.target import MAX_BOUND
from mcmc_ui.player import Layer, Line
from mcmc_ui.safe_text import plain
from mcmc_ui.settings import Settings, choice, number, text, toggle

TARGETS = {key: entry.title for key, entry in CATALOGUE.items() if entry.dim == 1} | {
    "formula": "Your own formula…"
}
TARGET_CONTROLS = ("target", "formula", "heads", "tails")
TARGET_MORE = ("log_density", "low", "high", "prior_a", "prior_b")


def _typed(s: Any) -> bool:
    return s.target == "formula"


def bound_setting(label: str, help: str) -> Any:
    return number(None, -MAX_BOUND, MAX_BOUND, label, help, when=_typed, placeholder="none")


def _coin(name: str, kind: type, label: str, help: str, **more: Any) -> Any:
    limits = next(parameter for parameter in CATALOGUE["coin"].parameters if parameter.name == name)
    return number(
        kind(limits.default), limits.low, limits.high, label, help, when=lambda s: s.target == "coin", **more
    )


def target_setting(**more: Any) -> Any:
    """The ``target`` field, for a page that declares it again to add ``then`` or ``resets``."""
    return choice("bimodal", TARGETS, "Target", "The density to sample. It need not integrate to 1.", **more)


def formula_setting(**more: Any) -> Any:
    """Likewise the ``formula`` field."""
    return text(
        "exp(-x^2/2)*(1+sin(3x)^2)",
        "Formula",
        "A density in x, up to a constant, such as `e^(-|x|)` or `x^2 * exp(-x) * (x>0)`. "
        "Bounds are under More settings.",
        max_chars=MAX_FORMULA_LENGTH,
        when=_typed,
        **more,
    )


@dataclass(frozen=True)
class TargetSettings(Settings):
    target: str = target_setting()
    formula: str = formula_setting()
    log_density: bool = toggle(False, "The formula is a log-density", "Read it as log p̃(x).", when=_typed)
    low: float | None = bound_setting("Lower bound", "The density is 0 below this.")
    high: float | None = bound_setting("Upper bound", "The density is 0 above this.")
    heads: int = _coin("heads", int, "Heads", "How many tosses came up heads.")
    tails: int = _coin("tails", int, "Tails", "How many tosses came up tails.")
    prior_a: float = _coin("prior_a", float, "Prior a", "The prior is Beta(a, b). A larger a favours heads.")
    prior_b: float = _coin("prior_b", float, "Prior b", "The prior is Beta(a, b). A larger b favours tails.")


def chosen_target(s: Any) -> mc.Target:
    if s.target == "formula":
        return mc.Target.from_formula(s.formula, (s.low, s.high), log=s.log_density, dim=1)
    if s.target == "coin":
        return mc.catalogue_target("coin", heads=s.heads, tails=s.tails, prior_a=s.prior_a, prior_b=s.prior_b)
    return mc.catalogue_target(s.target)


def show_target(s: Any) -> None:
    """The target, typeset: a view's ``preview``."""
    show_typeset(s, in_variable(chosen_target(s).latex, "x"))


def in_variable(latex: str, name: str) -> str:
    """A one-dimensional formula in the letter that the page's axes use, whichever was typed."""
    return re.sub(r"(?<![A-Za-z\\])[xz](?![A-Za-z])|\\theta", name, latex)


def show_typeset(s: Any, latex: str) -> None:
    """The chosen target's formula, with its description if it is from the catalogue."""
    st.latex(latex)
    if s.target in CATALOGUE:
        st.caption(plain(CATALOGUE[s.target].description), text_alignment="center")


def density_curve(exact: Any, limits: tuple[float, float]) -> tuple[np.ndarray, np.ndarray, float]:
    """Points along a normalised density, and a height for its axis that a pole does not run away with."""
    low, high = limits
    x = np.concatenate(
        [np.linspace(low, high, 400), exact.quantile(np.linspace(0.002, 0.998, 250)), exact.landmarks]
    )
    hair = 1e-6 * (high - low)  # on each side of a jump, so that it is drawn upright
    x = np.unique(np.concatenate([x, exact.landmarks - hair, exact.landmarks + hair]))
    x = x[(x >= low) & (x <= high)]
    pdf = exact.pdf(x)
    averaged = exact.bin_masses(np.linspace(low, high, 101)).max() * 100 / (high - low)
    top = float(pdf.max() if pdf.max() < 2 * averaged else averaged) or 1 / (high - low)
    return x, np.minimum(pdf, 100 * top), top


def coin_layers(target: mc.Target, scale: float = 1.0) -> list[Layer]:
    """The two factors of a posterior, each with area ``scale``; nothing for any other target."""
    if target.prior is None or target.likelihood is None:
        return []
    layers: list[Layer] = []
    for factor, name, color in (
        (target.prior, "prior" if scale == 1 else "prior (rescaled)", "series8"),
        (target.likelihood, "likelihood (rescaled)", "highlight"),
    ):
        x, pdf, _ = density_curve(factor.exact, (0, 1))
        layers.append(Line(x, scale * pdf, width=2.5, dash="dot", color=color, name=name))
    return layers


def binned(values: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """Each value's bin for a ``Histogram``, or -1 outside the evenly spaced ``edges``."""
    n_bins = len(edges) - 1
    inside = (values >= edges[0]) & (values <= edges[-1])
    position = (np.where(inside, values, edges[0]) - edges[0]) / (edges[-1] - edges[0])
    return np.where(inside, np.minimum((position * n_bins).astype(np.int64), n_bins - 1), -1)
