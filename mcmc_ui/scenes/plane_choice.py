"""Choosing a two-dimensional target, or one of either dimension, and drawing its contours."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

import mcmc_core as mc
from mcmc_core.targets.catalogue import CATALOGUE
from mcmc_core.targets.language.tokens import MAX_FORMULA_LENGTH
from mcmc_core.targets.models import REGRESSION_DATA
from mcmc_core.targets.relief import relief
from mcmc_ui.player import Contours, Layer
from mcmc_ui.scenes.target_choice import TargetSettings, bound_setting, chosen_target, show_typeset
from mcmc_ui.settings import Settings, choice, number, rows, slider, text, toggle

MAX_DATA_ROWS = 200

PLANE_CONTROLS = ("target", "formula", "correlation", "noise")
PLANE_MORE = ("log_density", "low", "high", "low_y", "high_y", "prior_sd")
PLANE_BELOW = ("data",)


def plane_target_setting(default: str, dims: Sequence[int] = (2,), **more: Any) -> Any:
    """The ``target`` field. With ``dims=(2, 1)`` it offers the one-dimensional targets too."""
    options = {
        key: entry.title + " (1-D)" * (dim == 1)
        for dim in dims
        for key, entry in CATALOGUE.items()
        if entry.dim == dim
    }
    options["formula"] = "Your own formula…"
    return choice(default, options, "Target", "The density to sample. It need not integrate to 1.", **more)


def plane_formula_setting(**more: Any) -> Any:
    return text(
        "exp(-(x^2*y^2 + x^2 + y^2 - 8x - 8y)/2)",
        "Formula",
        "A density in x and y, up to a constant, such as `exp(-|x| - |y - x|)` or `x^2 + y^2 < 1`. "
        "Bounds are under More settings.",
        max_chars=MAX_FORMULA_LENGTH,
        when=_for("formula"),
        **more,
    )


def _for(key: str) -> Any:
    return lambda s: s.target == key


def _scale(name: str, label: str, help: str) -> Any:
    limits = next(parameter for parameter in CATALOGUE["regression"].parameters if parameter.name == name)
    return number(float(limits.default), limits.low, limits.high, label, help, when=_for("regression"))


def _data_table(s: Any) -> Any:
    import pandas as pd

    return pd.DataFrame(list(s.data), columns=["input t", "output v"], dtype=float)


@dataclass(frozen=True)
class PlaneOnlySettings(Settings):
    target: str = plane_target_setting("gaussian")
    formula: str = plane_formula_setting()
    log_density: bool = toggle(
        False, "The formula is a log-density", "Read it as log p̃.", when=_for("formula")
    )
    low: float | None = bound_setting("Lower bound of x", "The density is 0 left of this.")
    high: float | None = bound_setting("Upper bound of x", "The density is 0 right of this.")
    low_y: float | None = bound_setting("Lower bound of y", "The density is 0 below this.")
    high_y: float | None = bound_setting("Upper bound of y", "The density is 0 above this.")
    correlation: float = slider(
        0.9, -0.99, 0.99, "Correlation ρ", "How closely y follows x.", step=0.01, when=_for("gaussian")
    )
    noise: float = _scale("noise", "Noise", "The standard deviation of the data about the line.")
    prior_sd: float = _scale(
        "prior_sd", "Prior width", "The prior standard deviation of intercept and slope."
    )
    data: tuple[tuple[float, float], ...] = rows(
        "The data",
        "number",
        MAX_DATA_ROWS,
        (2, 2),
        REGRESSION_DATA,
        help="Edit, add or paste rows. A row counts once both of its cells are filled.",
        show=_data_table,
        keep=lambda s, frame: frame.dropna().to_numpy().tolist(),
        growable=True,
        when=_for("regression"),
    )


@dataclass(frozen=True)
class PlaneSettings(PlaneOnlySettings, TargetSettings):
    """For a page that offers the one-dimensional targets too."""


def plane_target(s: Any, dim: int | None = 2) -> mc.Target:
    """The chosen target. With ``dim=None``, a formula without y is one-dimensional."""
    if s.target == "formula":
        dim = dim or mc.Formula(s.formula).dim
        bounds = [(s.low, s.high), (s.low_y, s.high_y)][:dim]
        return mc.Target.from_formula(s.formula, bounds, log=s.log_density, dim=dim)
    if s.target == "gaussian":
        return mc.catalogue_target("gaussian", correlation=s.correlation)
    if s.target == "regression":
        return mc.regression_posterior(s.data, s.noise, s.prior_sd)
    return chosen_target(s)


def show_plane_target(s: Any, dim: int | None = 2) -> None:
    """The target, typeset: a view's ``preview``."""
    show_typeset(s, plane_target(s, dim).latex)


def contours(target: mc.Target, limits: Any = None) -> list[Layer]:
    """The target's contours within ``limits`` (2, 2). The outermost holds 98% of the mass in view."""
    x, y, heights = relief(target, target.plot_range if limits is None else np.asarray(limits))
    return [Contours(x, y, heights.astype(np.float32), (0.02, 0.82, 0.2), color="target")]
