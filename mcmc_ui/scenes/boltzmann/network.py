"""A fully connected network, drawn as a ring of units."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mcmc_ui.player import Axis, Layer, Panel, graph
from mcmc_ui.player.values import Color
from mcmc_ui.scenes.rbm.pictures import link_legend, link_style


def ring(n_units: int) -> tuple[np.ndarray, float]:
    """The units' positions, clockwise from the upper left, and their radius."""
    angles = np.pi / 2 + np.pi / n_units - 2 * np.pi * np.arange(n_units) / n_units
    return np.column_stack([np.cos(angles), np.sin(angles)]), min(0.24, 2.2 / n_units)


def network(
    weights: np.ndarray,
    labels: Sequence[str],
    color: Color,
    title: str,
    over: Sequence[Layer] = (),
    **options: Any,
) -> Panel:
    """``weights`` is (unit, unit), or one such matrix for each step."""
    positions, radius = ring(len(labels))
    i, j = np.triu_indices(len(labels), 1)
    linked = np.abs(weights[..., i, j]).reshape(-1, len(i)).any(axis=0)
    i, j = i[linked], j[linked]
    layers = graph(positions, np.column_stack([i, j]), labels, radius, color)
    links = replace(layers[0], **link_style(weights[..., i, j]))
    reach = np.abs(positions).max() + radius + 0.25
    axis = Axis(range=(-reach, reach), hidden=True)
    return Panel(
        "network",
        [links, *link_legend(), *layers[1:], *over],
        axis,
        axis,
        title,
        equal=True,
        phone_height=320,
        **options,
    )
