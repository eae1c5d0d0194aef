"""The target as a backdrop, in one dimension or two, and how to put points and proposals on it."""

import math
from typing import Any

import numpy as np

import mcmc_core as mc
from mcmc_core.lazy import cached_property
from mcmc_ui.player import Axis, Ellipses, Histogram, Layer, Line, Panel, PerStep, Points, Segments
from mcmc_ui.scenes.plane_choice import contours
from mcmc_ui.scenes.samplers.film import outcome_of
from mcmc_ui.scenes.target_choice import binned, density_curve
from mcmc_ui.topic import Pointer

_N_BINS = 50
_MOST_DOTS = 4_000
_BELL = np.linspace(-3.5, 3.5, 57)
_FAR = 100  # panel widths; a divergent path is drawn no further out


class Stage:
    """In two dimensions a point stands on the contours. In one it rides on the density's curve."""

    def __init__(self, target: mc.Target, starts: np.ndarray, room: float = 0.0) -> None:
        """The view holds the target's mass and the ``starts``, with the share ``room`` to spare."""
        self.target, self.is_flat = target, target.dim == 2
        low, high = target.plot_range.T
        low, high = np.minimum(low, starts.min(axis=0)), np.maximum(high, starts.max(axis=0))
        self.limits = np.column_stack([low, high]) + np.outer(high - low, [-1, 1]) * (room + 0.03)
        # Single precision halves the scene, and is enough unless the view is narrow for its distance from 0.
        is_plain = (np.abs(self.limits).max(axis=1) < 100 * (high - low)) & (
            np.abs(np.log10(high - low)) < 20
        )
        self._precision = np.float32 if is_plain.all() else np.float64
        self.top = 0.0
        if not self.is_flat:
            *self._curve, self.top = density_curve(target.sketch, tuple(self.limits[0]))

    @cached_property
    def backdrop(self) -> list[Layer]:
        if self.is_flat:
            return contours(self.target, self.limits)
        return [Line(self._curve[0], self._curve[1], color="target", name="target")]

    def axis(self, axis: int) -> Axis:
        if axis < self.target.dim:
            return Axis(self.target.variables[axis], tuple(self.limits[axis]))
        return Axis("density", (-0.04 * self.top, 1.3 * self.top))

    def panel(self, key: str, layers: list[Layer], **options: Any) -> Panel:
        return Panel(key, [*self.backdrop, *layers], self.axis(0), self.axis(1), pointer="click", **options)

    def place(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The panel's two coordinates for points of shape (..., dim)."""
        reach = self.limits + _FAR * np.diff(self.limits) * [-1, 1]
        x = np.clip(np.where(np.isnan(points), reach[:, 1], points), *reach.T)
        y = x[..., 1] if self.is_flat else np.minimum(self.target.sketch.pdf(x[..., 0]), 1.25 * self.top)
        return x[..., 0].astype(self._precision), y.astype(self._precision)

    def moving(self, points: np.ndarray) -> tuple[PerStep, PerStep]:
        """As ``place``, for a row of points in each frame."""
        x, y = self.place(points)
        return PerStep(x), PerStep(y)

    def cloud(self, draws: np.ndarray, born: np.ndarray, color: str, name: str = "") -> Layer:
        """The (chain, step, dim) ``draws``, whose steps appear at ``born``: dots, or a histogram."""
        if not self.is_flat:
            edges = np.linspace(self.limits[0, 0], self.limits[0, 1], _N_BINS + 1)
            bins = binned(draws[:, :, 0].T.ravel(), edges)
            return Histogram(edges, bins, born=born.repeat(len(draws)), color=color, name=name)
        x, y, born = self._thinned(draws, born, _MOST_DOTS)
        size, opacity = (1.6, 0.33) if len(x) > 2_000 else (2.0, 0.5)
        return Points(x, y, size, born=born, color=color, opacity=opacity, name=name)

    def left_out(self, draws: np.ndarray, born: np.ndarray, name: str = "") -> Layer:
        """Draws that count towards no estimate: grey rings, which in one dimension lie along the floor."""
        x, y, born = self._thinned(draws, born, _MOST_DOTS // 8)
        style: dict[str, Any] = {"color": "muted", "opacity": 0.45, "width": 1, "name": name}
        return Points(x, y if self.is_flat else -0.02 * self.top, 2.4, "ring", born=born, **style)

    def _thinned(self, draws: np.ndarray, born: np.ndarray, most: int) -> tuple[np.ndarray, ...]:
        """More dots than ``most`` would only hide the mechanism."""
        every = max(math.ceil(draws[..., 0].size / most), 1)
        points = draws[:, ::every].swapaxes(0, 1).reshape(-1, draws.shape[2])
        return *self.place(points), born[::every].repeat(len(draws))

    def normal(self, centres: np.ndarray, covariances: np.ndarray, **style: Any) -> Layer:
        """A normal distribution in each frame: the ellipse at one standard deviation, or a bell."""
        if self.is_flat:
            rx, ry, angle = map(PerStep, ellipse_axes(covariances))
            return Ellipses(*self.moving(centres), rx, ry, angle, **style)
        return bell(PerStep(centres[:, 0]), PerStep(np.sqrt(covariances[:, 0, 0])), 0.35 * self.top, **style)

    def attempt(
        self, origin: np.ndarray, proposed: np.ndarray, outcome: np.ndarray, **more: Any
    ) -> list[Layer]:
        """An arrow to each frame's proposal, in the colour of its ``outcome``."""
        color, shape = outcome_of(outcome)
        bend = 0.0 if self.is_flat else 0.15
        start, end = self.moving(origin), self.moving(proposed)
        return [
            Segments(
                *start, *end, 7, bend=bend, color="paper", opacity=0.7, **more
            ),  # parts it from the draws
            Segments(*start, *end, 2.5, arrow=True, bend=bend, color=color, **more),
            Points(*end, 7, shape, width=3, color=color, **more),
        ]

    def text(self, name: str, style: str = "3") -> str:
        """The template for a point whose ``slots`` have this name. ``style`` formats a lone number."""
        return f"(<<{name}_0>>, <<{name}_1>>)" if self.is_flat else f"<<{name}_0:{style}>>"

    def slots(self, **points: np.ndarray) -> dict[str, PerStep]:
        """Slots for points that are given as (frame, dim)."""
        return {f"{name}_{i}": PerStep(x) for name, rows in points.items() for i, x in enumerate(rows.T)}


def ellipse_axes(covariances: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The two standard deviations and the tilt of (..., 2, 2) covariances."""
    a, b, c = covariances[..., 0, 0], covariances[..., 0, 1], covariances[..., 1, 1]
    middle, gap = (a + c) / 2, np.hypot((a - c) / 2, b)
    return np.sqrt(middle + gap), np.sqrt(np.maximum(middle - gap, 0)), np.arctan2(2 * b, a - c) / 2


def bell(centre: Any, sd: Any, height: float, **style: Any) -> Line:
    return Line(_BELL, height * np.exp(-(_BELL**2) / 2), dx=centre, sx=sd, **style)


def start_at(target: mc.Target, click: Pointer) -> dict[str, float]:
    """The settings for a click on a stage, rounded to a thousandth of the target's width."""
    digits = 3 - np.floor(np.log10(np.diff(target.plot_range)[:, 0])).astype(int)
    names = ("start_x", "start_y")
    return {name: round(at, int(n)) for name, at, n in zip(names, (click.x, click.y), digits, strict=False)}
