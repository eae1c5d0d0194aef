"""A scene: panels of layers, and the words and formula of each step."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from numpy.typing import ArrayLike

from mcmc_ui.player.layers import Layer
from mcmc_ui.player.values import Pick, Value


@dataclass(frozen=True)
class Axis:
    """``range`` is in data units, also on a log axis, and may run backwards. None fits the layers."""

    label: str = ""
    range: tuple[float, float] | None = None
    log: bool = False
    ticks: Mapping[Any, str] | None = None
    percent: bool = False
    hidden: bool = False


@dataclass(frozen=True)
class Panel:
    """One pair of axes. ``key`` is its name in the scene's grid.

    ``equal`` keeps circles round. ``pointer`` sends clicks, or whole strokes, to the view's
    ``on_pointer``; a stroke is previewed ``brush`` x units wide. ``phone_height`` is in pixels.
    """

    key: str
    layers: Sequence[Layer]
    x: Axis = Axis()
    y: Axis = Axis()
    title: str = ""
    equal: bool = False
    pointer: Literal["click", "draw"] | None = None
    brush: float = 1.0
    phone_height: int = 230

    @classmethod
    def picture(cls, key: str, layers: Sequence[Layer], shape: Sequence[float], **options: Any) -> "Panel":
        """A panel for a picture of ``shape`` (height, width): no axes, square pixels, row 0 on top."""
        x, y = Axis(range=(0, shape[1]), hidden=True), Axis(range=(shape[0], 0), hidden=True)
        return cls(key, layers, x, y, equal=True, **options)


@dataclass(frozen=True)
class Caption:
    """What a step did: plain ``words``, and a LaTeX ``formula`` whose pieces wrap on a narrow screen.

    Both may hold slots: ``<<x>>`` (three significant digits, or a whole number, or text), ``<<x:5>>``
    (five digits), ``<<x:.2>>`` (two decimals), ``<<x:%>>`` (a percentage), ``<<x:+>>`` (with its sign),
    ``<<x:()>>`` (in brackets if negative) and ``<<x:exp>>`` (e to that power, however tiny).
    ``<<step>>`` is always there. Users' text goes in slots, never in the LaTeX itself.
    ``color`` is the role that marks the outcome.
    """

    words: str
    formula: str | Sequence[str] = ()
    color: str = "muted"


@dataclass(frozen=True)
class Scene:
    """Everything the player needs. With ``n_steps=0`` it is a still picture with no transport bar.

    ``grid`` places the panels by key, rows parted by "/": "main side / trace side". A dot is an empty
    cell, and ``widths`` and ``heights`` weigh the columns and rows. By default panels stand in one row.
    On a phone they follow ``phone_grid``, or else are stacked.
    ``caption`` holds each step's index into ``captions``, for steps 0 to ``n_steps``.
    ``description`` says what the picture shows, for a screen reader.
    """

    panels: Sequence[Panel]
    n_steps: int = 0
    captions: Sequence[Caption] = ()
    caption: ArrayLike = 0
    slots: Mapping[str, Value | Pick | str] = field(default_factory=dict)
    grid: str = ""
    widths: Sequence[float] = ()
    heights: Sequence[float] = ()
    phone_grid: str = ""
    step_name: str = "step"
    description: str = ""
