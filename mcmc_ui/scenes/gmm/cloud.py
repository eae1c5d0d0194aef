"""The picture that every view shares: points coloured by label, and each cluster's ellipse or curve."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mcmc_core import InputError
from mcmc_core.mixtures import projection
from mcmc_core.mixtures.data import Standardised
from mcmc_core.mixtures.model import GaussianMixture
from mcmc_core.mixtures.trace import N_DETAILED
from mcmc_ui.player import Axis, Ellipses, Layer, Line, Panel, PerStep, Pick, Points, Text, bars
from mcmc_ui.scenes.chain_diagnostics import padded
from mcmc_ui.scenes.gmm.runs import OWN_UNITS
from mcmc_ui.theme import SERIES
from mcmc_ui.topic import Pointer

MAX_DRAWN = 10_000  # points in all of a scene's panels
MAX_DRAWN_LABELS = 8_000_000  # points x steps
_SHAPES = (("circle", "triangle", "square", "diamond") * 3)[: len(SERIES)]
_N_SHAPED = 2_000  # more points than this are too small for their shapes to show


@dataclass(frozen=True, eq=False)
class Cloud:
    view: projection.Projection
    drawn: np.ndarray  # which of the points
    n_points: int
    x: np.ndarray
    y: np.ndarray  # in one dimension, a place in the strip under the histogram
    axes: tuple[Axis, Axis]
    backdrop: Sequence[Layer] = ()
    equal: bool = False  # both axes are in the same units

    @property
    def is_line(self) -> bool:
        return len(self.view.names) == 1

    @property
    def size(self) -> float:
        return float(np.clip(26 / len(self.drawn) ** 0.32, 1.4, 7))

    def dots(self, labels: np.ndarray, **style: Any) -> Points:
        """The drawn points, in the colours of ``labels`` (step, drawn point)."""
        shape = Pick(_SHAPES, PerStep(labels)) if len(self.drawn) <= _N_SHAPED else "circle"
        return Points(self.x, self.y, self.size, shape, color=Pick(SERIES, PerStep(labels)), **style)

    def outlines(
        self, fits: GaussianMixture, shown: Any = True, color: str = "", **style: Any
    ) -> list[Layer]:
        """Each cluster of one mixture, or of one for each step. ``shown`` has the shape of the weights."""
        flat = self.view.of_mixture(fits)
        moving = PerStep if flat.weights.ndim == 2 else np.asarray
        shown = np.broadcast_to(shown, flat.weights.shape)
        clusters = np.arange(flat.weights.shape[-1])
        if self.is_line:
            return self._curves(flat, shown, color, style)
        x, y = moving(flat.means[..., 0]), moving(flat.means[..., 1])
        long, short, angle = (moving(part) for part in projection.ellipses(flat))
        colors = color or Pick(SERIES, clusters)
        layers: list[Layer] = [Ellipses(x, y, long, short, angle, color=colors, shown=moving(shown), **style)]
        if not color:
            numbers = [str(k + 1) for k in clusters]
            layers.append(Text(x, y, numbers, size=22, bold=True, shown=moving(shown)))
        return layers

    def _curves(
        self, flat: GaussianMixture, shown: np.ndarray, color: str, style: dict[str, Any]
    ) -> list[Layer]:
        moving = PerStep if flat.weights.ndim == 2 else np.asarray
        low, high = self.axes[0].range or (0, 1)
        grid = np.linspace(low, high, 160)
        curves = flat.curves(grid) * shown[..., None]
        each = [np.where(shown[..., k, None], curves[..., k, :], np.nan) for k in range(shown.shape[-1])]
        if color:
            return [Line(grid, moving(curve), color=color, **style) for curve in each]
        return [
            *(Line(grid, moving(curve), color=SERIES[k], fill=0.12, **style) for k, curve in enumerate(each)),
            Line(grid, moving(curves.sum(axis=-2)), width=1.5, name="fitted density"),
        ]

    def panel(self, key: str, layers: Sequence[Layer], title: str = "", **options: Any) -> Panel:
        if len(self.drawn) < self.n_points:
            title = f"{title} ({len(self.drawn):,} of {self.n_points:,} points drawn)"
        options = {"equal": self.equal, "phone_height": 330, **options}
        return Panel(key, [*self.backdrop, *layers], *self.axes, title=title, **options)


def cloud_of(
    s: Any, data: Standardised, n_steps: int, n_panels: int = 1, truth: GaussianMixture | None = None
) -> Cloud:
    """The view that the settings ask for, of as many points as can be replayed smoothly."""
    n_points, view = len(data.points), _projection(s, data)
    most = min(MAX_DRAWN, MAX_DRAWN_LABELS // (n_steps + 1)) // n_panels
    first = min(n_points, N_DETAILED)
    drawn = np.r_[:first, np.linspace(first, n_points - 1, min(n_points, most) - first).round()].astype(int)
    flat = view.of_points(data.points)
    margin = 0.35 if n_points < 30 else 0.05  # room for the ellipses, and for clicks
    framed = flat
    if truth and n_points >= 30:  # axes that hold still from one sample to the next need no redrawing
        framed, margin = np.vstack([flat, truth.means - 4 * truth.sds, truth.means + 4 * truth.sds]), 0.02
    axes = [Axis(name, padded(values, margin)) for name, values in zip(view.names, framed.T, strict=True)]
    if len(axes) == 2:
        x, y = flat[drawn].T
        return Cloud(view, drawn, n_points, x, y, (axes[0], axes[1]), equal=s.data not in OWN_UNITS)

    heights, edges = np.histogram(flat, int(np.clip(1.5 * n_points**0.5, 8, 60)), density=True)
    top, width = 1.3 * heights.max(), edges[1] - edges[0]
    strip = -top * (0.03 + 0.12 * (drawn * 0.618034 % 1))  # the golden ratio scatters them evenly
    histogram = bars(edges[:-1] + width / 2, heights, 0.94 * width, color="muted", opacity=0.25, name="data")
    return Cloud(
        view,
        drawn,
        n_points,
        flat[drawn, 0],
        strip,
        (axes[0], Axis("density", (-0.18 * top, top))),
        [histogram],
    )


def _projection(s: Any, data: Standardised) -> projection.Projection:
    dim = len(data.names)
    if dim <= 2:
        return projection.onto_columns(data, list(range(dim)))
    if not (s.across or s.up):
        return projection.onto_principal_components(data)
    if unknown := [name for name in (s.across, s.up) if name and name not in data.names]:
        raise InputError(
            f"“{unknown[0]}” is not among the clustered columns. Choose another for the picture."
        )
    spare = next(name for name in data.names if name not in (s.across, s.up))
    return projection.onto_columns(data, [data.names.index(name or spare) for name in (s.across, s.up)])


def occupancy(labels: np.ndarray, n_components: int) -> np.ndarray:
    """How many points each cluster has in each labelling, as (labelling, component)."""
    return np.array([np.bincount(row, minlength=n_components) for row in labels]).reshape(-1, n_components)


def tenth_below(share: float) -> float:
    """Where an axis of shares begins."""
    return max(int(10 * (share - 0.05)), 0) / 10


def clicked(at: Pointer, dim: int) -> tuple[float, ...]:
    return tuple(round(value, 2) for value in (at.x, at.y)[:dim])
