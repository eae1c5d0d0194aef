"""The panels of the side-by-side view. One step of the player is one Gibbs update, or one Metropolis step."""

import dataclasses
from typing import Any

import numpy as np

import mcmc_core as mc
from mcmc_core.gibbs_sampling.record import Updates
from mcmc_ui.player import (
    Axis,
    Ellipses,
    Histogram,
    Layer,
    Line,
    Panel,
    PerStep,
    Pick,
    Points,
    Segments,
    Text,
    hline,
    vline,
)
from mcmc_ui.scenes.target_choice import binned, density_curve
from mcmc_ui.theme import SERIES

_TRAIL = 24  # steps of the path that stay in view
_N_BINS = 36
_N_CURVE = 64
_CURVE_HEIGHT = 0.17  # of the panel


def compact(values: np.ndarray) -> np.ndarray:
    """Single precision, which halves the scene, unless the values lie far from 0 for their spread."""
    low, high = np.quantile(values, [0.25, 0.75], axis=0, method="nearest")
    return values if (np.abs(low) > 100 * (high - low)).any() else _single(values)


def _single(values: np.ndarray) -> np.ndarray:
    return values.astype(np.float32) if 1e-30 < np.abs(values).max() < 1e30 else values


def view_limits(target: mc.Target, start: np.ndarray) -> np.ndarray:
    """(2, 2): the target's mass and the start."""
    low, high = target.plot_range.T
    room = 0.05 * np.maximum(high - low, np.abs(start - low))
    return np.column_stack([np.minimum(low, start - room), np.maximum(high, start + room)])


def plane(
    key: str, title: str, layers: list[Layer], target: mc.Target, limits: np.ndarray, equal: bool
) -> Panel:
    x, y = (Axis(name, tuple(ends)) for name, ends in zip(target.variables, limits, strict=True))
    return Panel(key, layers, x, y, title=title, equal=equal, pointer="click", phone_height=300)


def _cloud(draws: np.ndarray, steps_per_draw: int, color: str) -> list[Layer]:
    """Every chain's draws: the first in ``color``, and the others in colours of their own."""
    born = steps_per_draw * np.arange(1, draws.shape[1] + 1)
    size, opacity = (1.4, 0.3) if draws[..., 0].size > 1_000 else (2.5, 0.6)
    layers: list[Layer] = []
    for chain, shade in zip(draws, (color, *SERIES[6:]), strict=False):
        x, y = compact(chain).T
        layers.append(Points(x, y, size, born=born, color=shade, opacity=opacity))
    return layers


def _trail(path: np.ndarray, steps_per_move: int) -> list[Layer]:
    """The latest moves, the start and the present point."""
    steps = steps_per_move * np.arange(len(path))
    x, y = compact(path).T
    return [
        Segments(x[:-1], y[:-1], x[1:], y[1:], width=1.5, born=steps[1:], life=_TRAIL, opacity=0.75),
        Points(x[0], y[0], 6, "diamond", color="paper", outline="ink"),
        Text(x[0], y[0], "start", size=13, dy=15),
        Points(PerStep(x[1:], at=steps[1:]), PerStep(y[1:], at=steps[1:]), 5.5, outline="paper"),
    ]


def gibbs_layers(run: mc.GibbsRun, updates: Updates, limits: np.ndarray) -> list[Layer]:
    color = "wrong" if run.mistake else "accepted"
    cloud = _cloud(run.draws, 2, color)
    trail = _trail(updates.path[::2], 2) if run.mistake else _trail(updates.path, 1)
    new_x, new_y = compact(updates.proposed).T
    drawn = Points(PerStep(new_x), PerStep(new_y), 9, "ring", color=color)
    return [*cloud, *_slices(updates, run.is_normal, limits), *trail, drawn]


def _slices(updates: Updates, is_normal: np.ndarray, limits: np.ndarray) -> list[Layer]:
    """The line along which each update cuts the density, with the conditional standing on it."""
    windows = np.clip(updates.extent, limits[updates.axis, :1], limits[updates.axis, 1:])
    windows = np.where(is_normal[updates.axis, None], updates.extent, windows)  # then one curve serves
    curves = updates.conditionals(windows, _N_CURVE)
    curves = np.round(255 * curves / np.maximum(curves.max(axis=1, keepdims=True), 1e-300)).astype(np.uint8)
    across = np.linspace(0, 1, _N_CURVE)[np.r_[0, :_N_CURVE, -1]]  # the ends twice, to come down to the line
    layers: list[Layer] = []
    for axis in (0, 1):
        is_mine = updates.axis == axis
        if not is_mine.any():
            continue
        row = np.r_[-1, np.where(is_mine, np.cumsum(is_mine) - 1, -1)]
        fixed, (low, high) = compact(updates.given[is_mine, 1 - axis]), windows[is_mine].T
        bottom, top = limits[1 - axis]
        # Near the far edge of the panel the curve hangs the other way.
        height = _CURVE_HEIGHT * (top - bottom)
        scale = np.where(fixed > top - height, -height, height) / 255
        along = (across, PerStep(compact(low), row=row), PerStep(_single(high - low), row=row))
        mine = np.pad(curves[is_mine], ((0, 0), (1, 1)))
        mine = mine[:1] if (mine == mine[0]).all() else mine
        shape = PerStep(mine, row=np.minimum(row, len(mine) - 1))
        up = (shape, PerStep(fixed, row=row), PerStep(_single(scale), row=row))
        (x, dx, sx), (y, dy, sy) = (up, along) if axis else (along, up)
        layers += [
            (vline if axis else hline)(up[1], color="proposal", width=1.5),
            Line(
                x, y, dx=dx, dy=dy, sx=sx, sy=sy, base=None, fill=0.45, color="proposal", name="conditional"
            ),
        ]
    return layers


def metropolis_layers(run: mc.MetropolisRun) -> list[Layer]:
    (x, y), (new_x, new_y), accepted = compact(run.current[0]).T, compact(run.proposed[0]).T, run.accepted[0]
    rejected = np.flatnonzero(~accepted)
    verdict = Pick(("rejected", "accepted"), PerStep(accepted))
    sigma_x, sigma_y = np.broadcast_to(run.proposal.sigma, 2)
    return [
        *_cloud(run.draws, 1, "accepted"),
        Ellipses(
            PerStep(x), PerStep(y), sigma_x, sigma_y, color="proposal", fill=0.15, width=1.5, name="proposal"
        ),
        Points(
            new_x[rejected],
            new_y[rejected],
            4,
            "cross",
            color="rejected",
            born=rejected + 1,
            life=2 * _TRAIL,
            name="rejected",
        ),
        *_trail(np.vstack([run.starts[0], run.draws[0]]), 1),
        Segments(PerStep(x), PerStep(y), PerStep(new_x), PerStep(new_y), arrow=True, inset=7, color=verdict),
        Points(
            PerStep(new_x),
            PerStep(new_y),
            8,
            Pick(("cross", "ring"), PerStep(accepted)),
            width=3,
            color=verdict,
        ),
    ]


def marginal(axis: int, runs: tuple[Any, Any], burn_in: int, limits: np.ndarray) -> Panel:
    """Both samplers' histograms of one coordinate, after the burn-in, under its exact density."""
    gibbs, rival = runs
    target, edges = gibbs.target, np.linspace(limits[axis, 0], limits[axis, 1], _N_BINS + 1)
    styles: list[dict[str, Any]] = [
        {"color": "accepted", "name": "Gibbs"},
        {"color": "wrong", "name": "at once"}
        if rival.mistake
        else {"color": "highlight", "name": "Metropolis"},
    ]
    layers: list[Layer] = []
    tallest = 0.0
    for run, style in zip(runs, styles, strict=True):
        per_sweep = run.n_steps // gibbs.n_steps
        values = run.kept(per_sweep * burn_in)[:, :, axis].T
        born = np.repeat(2 // per_sweep * np.arange(per_sweep * burn_in + 1, run.n_steps + 1), run.n_chains)
        bins = binned(values.ravel(), edges)
        layers.append(Histogram(edges, bins, born=born, outline_only=run is rival, **style))
        tallest = max(
            tallest, np.bincount(bins + 1, minlength=2)[1:].max() / len(bins) / (edges[1] - edges[0])
        )
    top = tallest or 1.0
    if target.has_exact:
        x, pdf, peak = density_curve(target.exact.marginal(axis), tuple(limits[axis]))
        layers.append(Line(x, pdf, dash="dash", color="exact", name="exact"))
        top = max(peak, min(tallest, 2.5 * peak))
    if burn_in:
        is_early = PerStep([True, False], at=[0, 2 * burn_in + 1])
        layers.append(
            Text(
                limits[axis].mean(),
                1.09 * top,
                "burn-in: not counted yet",
                size=13,
                color="muted",
                shown=is_early,
            )
        )
    if axis == 1:  # the panel above has the legend
        layers = [dataclasses.replace(layer, name="") for layer in layers]
    name = target.variables[axis]
    return Panel(
        "xy"[axis],
        layers,
        Axis(name, tuple(limits[axis])),
        Axis("density", (0, 1.18 * top)),
        phone_height=170,
    )
