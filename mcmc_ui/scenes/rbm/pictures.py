"""Drawing layers of units: as pictures, as sheets of pictures, and as a graph of two layers."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

import mcmc_core as mc
from mcmc_ui.player import Axis, Layer, Panel, PerStep, Pick, Points, Ramp, Raster, Segments, Text
from mcmc_ui.player.values import Color

INK = ("faint", "ink")  # light on a dark page, where black ink would run into the background
ACTIVITY = ("faint", "accepted")
SIGNED = ("negative", "faint", "positive")
NEXT_MARK = {"?": "1", "1": "0", "0": "?"}  # what a click makes of a unit
MOST_NODES = 14  # in a layer that is drawn as a graph
MOST_TILES = 100
VISIBLE_X, HIDDEN_X = 0.46, 0.9  # where a graph's two layers stand; the names need the room on the left


def is_graph(model: mc.RBM) -> bool:
    return model.image_shape is None and max(model.W.shape) <= MOST_NODES


def block(n: int, aspect: float = 1.0) -> tuple[int, int]:
    """Rows and columns for ``n`` things, about ``aspect`` times as wide as high."""
    rows = max(1, min(n, round(math.sqrt(n / aspect))))
    return rows, math.ceil(n / rows)


def visible_shape(model: mc.RBM) -> tuple[int, int]:
    return model.image_shape or block(model.n_visible)


def folded(values: Any, shape: tuple[int, int]) -> np.ndarray:
    """The last axis folded into rows and columns. Cells left over are NaN, which is not drawn."""
    values = np.asarray(values)
    cells = np.full((*values.shape[:-1], math.prod(shape)), np.nan, np.float32)
    cells[..., : values.shape[-1]] = values
    return cells.reshape(*values.shape[:-1], *shape)


def sheet(tiles: Any, shape: tuple[int, int], layout: tuple[int, int]) -> np.ndarray:
    """(..., tile, unit) values as one picture: tiles of ``shape`` in ``layout``, a cell apart."""
    pictures = folded(np.asarray(tiles)[..., : math.prod(layout), :], shape)
    *lead, n, height, width = pictures.shape
    padded = np.full((*lead, math.prod(layout), height + 1, width + 1), np.nan, np.float32)
    padded[..., :n, :height, :width] = pictures
    rows = padded.reshape(*lead, *layout, height + 1, width + 1).swapaxes(-3, -2)
    return rows.reshape(*lead, layout[0] * (height + 1), -1)[..., :-1, :-1]


def shades(values: Any, colors: Sequence[str] = INK) -> Ramp:
    """Probabilities as shades or, with ``SIGNED``, weights on a scale that a few large ones do not swamp."""
    if colors != SIGNED:
        return Ramp(values, colors)
    sizes = np.abs(values.values if isinstance(values, PerStep) else values)
    limit = float(np.nanquantile(sizes.max(axis=0) if isinstance(values, PerStep) else sizes, 0.98)) or 1.0
    return Ramp(values, colors, -limit, limit)


def picture(
    key: str, values: Any, title: str, colors: Sequence[str] = INK, over: Sequence[Layer] = (), **options: Any
) -> Panel:
    """A panel that is one picture, still or ``PerStep``, with further layers ``over`` it."""
    shape = np.shape(values.values if isinstance(values, PerStep) else values)[-2:]
    return framed(key, [Raster(color=shades(values, colors)), *over], shape, title, **options)


def framed(key: str, layers: Sequence[Layer], shape: Sequence[int], title: str, **options: Any) -> Panel:
    """A picture's panel with a margin, which parts it from its neighbours and leaves room for outlines."""
    across, down = 0.04 * max(shape), 0.015 * max(shape)
    x, y = (
        Axis(range=(-across, shape[1] + across), hidden=True),
        Axis(range=(shape[0] + down, -down), hidden=True),
    )
    return Panel(key, layers, x, y, title, equal=True, **options)


def known_picture(key: str, marks: np.ndarray, shape: tuple[int, int], title: str, **options: Any) -> Panel:
    """Pixels that are marked "1", "0" or "?"."""
    codes = np.nan_to_num(folded(np.where(marks == "?", 2, marks == "1"), shape), nan=-1).astype(int)
    layers: list[Layer] = [Raster(color=Pick((*INK, "target"), codes))]
    if codes.size <= MOST_TILES:
        row, column = np.nonzero(codes == 2)
        layers.append(Text(column + 0.5, row + 0.5, "?", color="paper", halo=False))
    else:
        layers.append(Points([], [], shape="square", size=7, color="target", name="unknown"))
    return framed(key, layers, shape, title, **options)


def pen_radius(shape: tuple[int, int]) -> float:
    return max(0.72, max(shape) / 20)  # at least half a pixel's diagonal, so that a click never misses


def visible_names(model: mc.RBM) -> list[str]:
    return [name[:24] for name in model.names or (f"v{i + 1}" for i in range(model.n_visible))]


def hidden_heights(model: mc.RBM) -> np.ndarray:
    """Where the hidden units stand beside the visible ones, which are at 0, 1, 2 and on."""
    return (np.arange(model.n_hidden) + 0.5) * model.n_visible / model.n_hidden - 0.5


def unit_axis(model: mc.RBM) -> Axis:
    """The visible units from the top down. Panels that share it line up."""
    return Axis(range=(model.n_visible - 0.4, -0.6), hidden=True)


def link_style(weights: np.ndarray) -> dict[str, Any]:
    """Colour is a weight's sign, and width its size. ``weights`` is (link,) or (step, link)."""
    widths, signs = 0.3 + 6 * np.abs(weights) / (np.abs(weights).max(initial=0) or 1), weights > 0
    width, sign = (PerStep(values) if weights.ndim == 2 else values for values in (widths, signs))
    return {"width": width, "color": Pick(SIGNED[::2], sign), "opacity": 0.85}


def link_legend() -> list[Layer]:
    return [Segments([], [], [], [], width=4, color=role, name=role) for role in SIGNED[::-2]]


def two_layers(
    key: str,
    model: mc.RBM,
    title: str,
    weights: np.ndarray | None = None,
    visible: Color = "faint",
    hidden: Color = "faint",
    over: Sequence[Layer] = (),
    **options: Any,
) -> Panel:
    """The labelled graph, with the model's weights or with ``weights`` for each step."""
    W = np.asarray(model.W if weights is None else weights)
    i, j = np.indices(model.W.shape).reshape(2, -1)
    v, h = np.arange(model.n_visible), hidden_heights(model)
    radius = min(17, 120 / max(model.W.shape))
    layers = [
        Segments(VISIBLE_X, i, HIDDEN_X, h[j], inset=radius, **link_style(W[..., i, j])),
        *link_legend(),
        Points(VISIBLE_X, v, size=radius, color=visible, outline="ink"),
        Points(HIDDEN_X, h, size=radius, color=hidden, outline="ink"),
        Text(VISIBLE_X, v, visible_names(model), align="right", dx=-radius - 5, fit=VISIBLE_X - 0.09),
        Text(HIDDEN_X, h, [f"h{n + 1}" for n in range(len(h))], halo=False, bold=True, size=0.85 * radius),
        *over,
    ]
    return Panel(
        key, layers, Axis(range=(0, 1), hidden=True), unit_axis(model), title, phone_height=280, **options
    )


def unit_columns(key: str, model: mc.RBM, states: np.ndarray, title: str) -> Panel:
    """(step, chain, visible) states, with a column for each chain and rows that line up with the graph."""
    chain, unit = np.indices(states.shape[1:]).reshape(2, -1)
    on = Pick(INK, PerStep(states.reshape(len(states), -1) == 1))
    dots = Points(chain, unit, size=0.42, scaled=True, shape="square", color=on)
    across = Axis(range=(-0.7, max(states.shape[1], 8) - 0.3), hidden=True)
    return Panel(key, [dots], across, unit_axis(model), title, phone_height=280)


def filters(model: mc.RBM, weights: np.ndarray, aspect: float = 1.0) -> tuple[np.ndarray, tuple[int, int]]:
    """Each hidden unit's (..., visible, hidden) ``weights`` as a tile of a sheet, and the sheet's layout."""
    shape = visible_shape(model)
    layout = block(min(model.n_hidden, MOST_TILES), aspect * shape[0] / shape[1])
    return sheet(np.swapaxes(weights, -1, -2), shape, layout), layout


def tile_corners(tiles: Any, shape: tuple[int, int], layout: tuple[int, int]) -> tuple[Any, Any]:
    """The left and top edges of these tiles of a sheet."""
    row, column = np.divmod(tiles, layout[1])
    return column * (shape[1] + 1), row * (shape[0] + 1)
