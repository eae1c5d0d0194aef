"""Common figures, made of the basic layers. Further keywords go to the layer."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mcmc_ui.player.layers import Layer, Points, Rects, Segments, Text
from mcmc_ui.player.values import Color, Value


def hline(y: Value, **style: Any) -> Segments:
    """Lines across the panel."""
    return Segments(-math.inf, y, math.inf, y, **{"dash": "dash", "color": "exact", **style})


def vline(x: Value, **style: Any) -> Segments:
    """Lines up the panel."""
    return Segments(x, -math.inf, x, math.inf, **{"dash": "dash", "color": "exact", **style})


def span(x0: Value, x1: Value, **style: Any) -> Rects:
    """Shaded stretches of the x axis."""
    return Rects(x0, -math.inf, x1, math.inf, **{"color": "muted", "opacity": 0.2, **style})


def bars(
    at: ArrayLike, height: Value, thickness: float = 0.8, horizontal: bool = False, **style: Any
) -> Rects:
    """Bars from 0, centred on ``at``."""
    low, high = np.asarray(at) - thickness / 2, np.asarray(at) + thickness / 2
    return Rects(0.0, low, height, high, **style) if horizontal else Rects(low, 0.0, high, height, **style)


def graph(
    positions: ArrayLike,
    edges: ArrayLike,
    labels: Sequence[str],
    radius: float,
    color: Color = "faint",
    outline: Color = "ink",
    **edge_style: Any,
) -> list[Layer]:
    """Round nodes at ``positions`` (node, 2), joined by ``edges`` (edge, 2). ``radius`` is in x units."""
    x, y = np.asarray(positions, dtype=float).T
    start, end = np.asarray(edges, dtype=int).reshape(-1, 2).T
    edge_style = {"color": "muted", **edge_style}
    return [
        Segments(x[start], y[start], x[end], y[end], inset=radius, scaled=True, **edge_style),
        Points(x, y, size=radius, scaled=True, color=color, outline=outline),
        Text(x, y, list(labels), fit=1.8 * radius, bold=True, halo=False, size=17),
    ]
