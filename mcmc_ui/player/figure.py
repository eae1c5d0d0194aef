"""What stands still in a scene, in Plotly's terms: the axes, the contours, and where the panels go."""

import html
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from mcmc_ui.player.layers import Contours, Histogram, Layer, Line
from mcmc_ui.player.scene import Axis, Panel, Scene
from mcmc_ui.player.values import PerStep


def axis_layout(panel: Panel, letter: str) -> dict[str, Any]:
    """A Plotly axis. Labels are escaped, because Plotly reads tags and links in them."""
    axis: Axis = getattr(panel, letter)
    limits = axis.range or _fitted_range(panel.layers, letter, axis.log)
    layout: dict[str, Any] = {
        "type": "log" if axis.log else "linear",
        "range": [float(limit) for limit in (np.log10(limits) if axis.log else limits)],
        "visible": not axis.hidden,
        "title": {"text": html.escape(axis.label, quote=False)},
    }
    if axis.ticks is not None:
        layout["tickvals"] = [float(value) for value in axis.ticks]
        layout["ticktext"] = [html.escape(text, quote=False) for text in axis.ticks.values()]
    elif axis.percent:
        layout["tickformat"] = ".4~%"
    elif axis.log and (decades := abs(layout["range"][1] - layout["range"][0])) >= 0.7:
        layout["dtick"] = int(decades // 6) + 1 if decades >= 1.7 else "D2"  # D2: ticks at 1, 2 and 5
    if axis.log and not axis.percent and min(limits) >= 1e-4 and max(limits) < 1e6:
        layout["tickformat"] = ",~r"  # 0.01 and 1,000, not powers of ten
    return layout


def contour_trace(layer: Contours) -> dict[str, Any]:
    """A Plotly trace, short of its colours, which depend on the reader's theme."""
    first, last, spacing = map(float, layer.levels)
    return {
        "type": "contour",
        "x": np.asarray(layer.x, dtype=float).tolist(),
        "y": np.asarray(layer.y, dtype=float).tolist(),
        # Heights far outside the levels add nothing to the picture, and JSON has no infinity.
        "z": np.nan_to_num(layer.z, nan=-np.inf)
        .clip(first - 4 * spacing, last + 4 * spacing)
        .astype(np.float32),
        "contours": {"start": first, "end": last, "size": spacing},
    }


def placements(scene: Scene) -> dict[str, Any]:
    """Each panel's (left, top, right, bottom) as shares of the stage, on a wide screen and on a phone."""
    keys = [panel.key for panel in scene.panels]
    phone_grid = scene.phone_grid or " / ".join(keys)
    tall = {panel.key: panel.phone_height for panel in scene.panels}
    phone_heights = [max(tall.get(key, 0) for key in row.split()) for row in phone_grid.split("/")]
    return {
        "wide": _boxes(keys, scene.grid or " ".join(keys), scene.widths, scene.heights),
        "narrow": _boxes(keys, phone_grid, (), phone_heights),
        "narrowHeight": sum(phone_heights),
    }


def _boxes(
    keys: list[str], grid: str, widths: Sequence[float], heights: Sequence[float]
) -> list[list[float]]:
    cells = np.array([row.split() for row in grid.split("/")])
    if set(cells.flat) - {"."} != set(keys):
        raise ValueError(f"The grid {grid!r} must name exactly the panels {keys}.")
    across = np.cumsum([0, *(widths or [1] * cells.shape[1])], dtype=float)
    down = np.cumsum([0, *(heights or [1] * cells.shape[0])], dtype=float)
    across, down = across / across[-1], down / down[-1]
    places = (np.nonzero(cells == key) for key in keys)
    return [
        [across[cols.min()], down[rows.min()], across[cols.max() + 1], down[rows.max() + 1]]
        for rows, cols in places
    ]


def _fitted_range(layers: Sequence[Layer], letter: str, log: bool) -> tuple[float, float]:
    values = np.concatenate([[], *(np.ravel(part) for layer in layers for part in _positions(layer, letter))])
    values = np.log10(values[values > 0]) if log else values
    values = values[np.isfinite(values)]
    low, high = (values.min(), values.max()) if values.size else (0.0, 1.0)
    margin = 0.05 * (high - low) or 0.05 * abs(high) or 0.5
    low, high = (low if low == 0 < high and not log else low - margin), high + margin
    return (10**low, 10**high) if log else (low, high)


def _positions(layer: Layer, letter: str) -> Iterator[Any]:
    if isinstance(layer, Histogram):
        if (letter == "y") == layer.horizontal:
            yield layer.edges
        return
    if isinstance(layer, Line) and isinstance(getattr(layer, f"d{letter}"), PerStep):
        return  # a shape that travels with the step is not where its coordinates say
    names = [letter, f"{letter}0", f"{letter}1"]
    if letter == "y" and isinstance(layer, Line) and layer.fill:
        names.append("base")
    for name in names:
        value = getattr(layer, name, None)
        if value is not None:
            yield value.values if isinstance(value, PerStep) else value
