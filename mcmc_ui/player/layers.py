"""The marks that a panel is drawn from.

A layer is a set of items. Each ``Value`` is one number, an array with a number for each item, or a
``PerStep``. An item with a NaN position is not drawn, and an infinite position means the panel's edge.
Colours are roles from ``mcmc_ui.theme``. Sizes are pixels at 1280x720, and grow on a larger screen.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from numpy.typing import ArrayLike

from mcmc_ui.player.values import Color, Pick, Value

Dash = Literal["solid", "dash", "dot"]


@dataclass(frozen=True, kw_only=True)
class Layer:
    """What all layers share.

    ``born`` is the step at which each item appears, in rising order. An item then stays, or lasts
    ``life`` steps (1: its own step alone). ``shown`` hides items, or the layer, where it is false.
    With ``scaled``, ``size`` and ``inset`` are in units of the x axis, and shrink with the panel.
    A ``name`` puts the layer in the legend.
    """

    color: Color = "ink"
    opacity: Value = 1.0
    name: str = ""
    born: ArrayLike | None = None
    life: int | None = None
    shown: Value = True
    scaled: bool = False


@dataclass(frozen=True)
class Points(Layer):
    """Markers of radius ``size``: "circle", "ring", "cross", "square", "diamond" or "triangle"."""

    x: Value
    y: Value
    size: Value = 4.0
    shape: str | Pick = "circle"
    outline: Color | None = None
    width: Value = 2.0


@dataclass(frozen=True)
class Line(Layer):
    """A line through its items, broken at NaN and drawn at ``(dx + sx * x, dy + sy * y)``.

    ``fill`` is the opacity of the area between the line and ``base``, which may be a second curve.
    With ``width=0`` that is a band. With ``base=None`` the line is closed and filled as a polygon.
    """

    x: Value
    y: Value
    width: float = 2.5
    dash: Dash = "solid"
    fill: float = 0.0
    base: Value | None = 0.0
    dx: Value = 0.0
    dy: Value = 0.0
    sx: Value = 1.0
    sy: Value = 1.0


@dataclass(frozen=True)
class Segments(Layer):
    """Strokes or arrows that stop ``inset`` short of each end.

    ``bend`` bows a stroke to its left by that share of its length. A stroke with an inset that ends
    where it starts is a loop, and its ``bend`` is the direction in which it sticks out, in radians.
    """

    x0: Value
    y0: Value
    x1: Value
    y1: Value
    width: Value = 2.0
    dash: Dash = "solid"
    arrow: bool = False
    bend: Value = 0.0
    inset: Value = 0.0


@dataclass(frozen=True)
class Rects(Layer):
    """Rectangles with corners of ``radius``. ``fill`` is the opacity of the inside."""

    x0: Value
    y0: Value
    x1: Value
    y1: Value
    fill: float = 1.0
    outline: Color | None = None
    width: Value = 2.0
    radius: float = 0.0


@dataclass(frozen=True)
class Ellipses(Layer):
    """Ellipses with half-axes ``rx`` and ``ry`` in data units, turned anticlockwise by ``angle`` radians."""

    x: Value
    y: Value
    rx: Value
    ry: Value
    angle: Value = 0.0
    width: Value = 2.5
    dash: Dash = "solid"
    fill: float = 0.0


@dataclass(frozen=True)
class Text(Layer):
    """Plain text, moved by ``dx`` and ``dy`` pixels (up is positive) and kept inside the panel.

    ``text`` may hold slots, as a caption does; here a slot may also have a value for each item.
    ``angle`` turns it anticlockwise, in degrees. Text wider than ``fit``, in x units, is made smaller.
    """

    x: Value
    y: Value
    text: str | Sequence[str] | Pick
    slots: Mapping[str, Value | Pick | str] = field(default_factory=dict)
    size: float = 15.0
    align: Literal["left", "center", "right"] = "center"
    dx: Value = 0.0
    dy: Value = 0.0
    angle: float = 0.0
    fit: float | None = None
    bold: bool = False
    halo: bool = True


@dataclass(frozen=True)
class Histogram(Layer):
    """Bars that grow as items are born. ``bins`` holds each item's bin, counted from 0.

    The bars have total area ``area``; an item outside the bins (-1) still counts towards the total.
    With ``heights="share"`` it is the heights that add up to ``area``. The bars reach that size once
    ``settles`` items are born, so that the first few stack up like bricks and stay inside the panel.
    """

    edges: ArrayLike
    bins: ArrayLike
    weights: ArrayLike | None = None
    area: float = 1.0
    heights: Literal["density", "share"] = "density"
    settles: int = 100
    horizontal: bool = False
    outline_only: bool = False


@dataclass(frozen=True)
class Raster(Layer):
    """A picture whose pixels are its ``color``: a ``Pick`` or ``Ramp`` over (height, width) values.

    Row 0 lies at ``y0`` and column 0 at ``x0``. By default a pixel is one unit, and row 0 is at y = 0,
    which is the top in a ``Panel.picture``. Boolean pictures travel as one bit a pixel.
    """

    x0: float = 0.0
    y0: float = 0.0
    x1: float | None = None
    y1: float | None = None
    smooth: bool = False


@dataclass(frozen=True)
class Contours(Layer):
    """Still contours of ``z``, of shape (len(y), len(x)), under all other layers.

    ``levels`` is (first, last, spacing).
    """

    x: ArrayLike
    y: ArrayLike
    z: ArrayLike
    levels: tuple[float, float, float]
    fill: float = 0.35
