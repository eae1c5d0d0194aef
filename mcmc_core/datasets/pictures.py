"""The built-in pictures, drawn here from strokes and outlines on a square canvas 100 units wide."""

from collections.abc import Callable, Sequence

import numpy as np

from mcmc_core.arrays import Bools, Floats
from mcmc_core.checks import count, one_of
from mcmc_core.lattice.pixels import DARK, LIGHT, Image
from mcmc_core.lattice.strokes import stroke_mask

MAX_PICTURE_SIDE = 2_048
Points = Sequence[tuple[float, float]] | Floats


class _Canvas:
    def __init__(self, side: int) -> None:
        self.dark = np.zeros((side, side), dtype=bool)
        self.scale = side / 100

    def line(self, points: Points, width: float, *, dark: bool = True) -> None:
        self.dark[self._under(points, width)] = dark

    def disc(self, x: float, y: float, radius: float, *, dark: bool = True) -> None:
        self.line([(x, y)], 2 * radius, dark=dark)

    def polygon(self, corners: Points, *, dark: bool = True) -> None:
        """Convex, with its corners clockwise: the pixels to the right of every side."""
        at = (np.arange(len(self.dark)) + 0.5) / self.scale
        inside = np.ones_like(self.dark)
        for (x0, y0), (x1, y1) in zip(corners, np.roll(corners, -1, axis=0), strict=True):
            inside &= (x1 - x0) * (at[:, None] - y0) >= (y1 - y0) * (at - x0)
        self.dark[inside] = dark

    def _under(self, points: Points, width: float) -> Bools:
        radius = max(0.5, width * self.scale / 2)
        return stroke_mask(self.dark.shape, np.asarray(points) * self.scale - 0.5, radius)


def _arc(x: float, y: float, x_radius: float, y_radius: float, first: float, last: float) -> Floats:
    """Points on an ellipse, between two angles in degrees clockwise from the right."""
    angle = np.radians(np.linspace(first, last, 25))
    return np.column_stack([x + x_radius * np.cos(angle), y + y_radius * np.sin(angle)])


def _cat(canvas: _Canvas) -> None:
    canvas.polygon(_arc(46, 70, 22, 24, 0, 360))
    canvas.line([(42, 48), (40, 62)], 26)
    canvas.line([(27, 91), (62, 91)], 8)
    canvas.polygon(_arc(41, 30, 21, 17, 0, 360))
    canvas.polygon([(21, 27), (22, 4), (38, 16)])
    canvas.polygon([(44, 16), (60, 4), (61, 27)])
    canvas.line(_arc(64, 72, 20, 19, 90, -20), 8)
    canvas.line(_arc(91, 62, 9, 13, 165, 250), 8)
    for x in (32, 50):
        canvas.disc(x, 28, 4.4, dark=False)
    canvas.polygon([(36.5, 36), (45.5, 36), (41, 41.5)], dark=False)


def _letters(canvas: _Canvas) -> None:
    for top in (11, 58):
        bottom = top + 31
        canvas.line([(12, bottom), (12, top), (28, top + 21), (44, top), (44, bottom)], 8)
        canvas.line(_arc(75, top + 15.5, 16, 16, 40, 320), 8)


def _shapes(canvas: _Canvas) -> None:
    canvas.disc(27, 27, 20)
    canvas.disc(27, 27, 9, dark=False)
    canvas.polygon([(56, 9), (92, 9), (92, 45), (56, 45)])
    canvas.polygon([(7, 92), (27, 54), (47, 92)])
    canvas.line([(60, 60), (88, 88)], 10)
    canvas.line([(60, 88), (88, 60)], 10)


def _lines(canvas: _Canvas) -> None:
    """Ever finer lines and dots: the prior takes the finest for noise."""
    for k, width in enumerate((8, 5.5, 4, 2.5, 1.5, 0.8)):
        x = 12 + 15.5 * k
        canvas.line([(x, 10), (x, 42), (x + 5, 56), (x, 70)], width)
        canvas.disc(x, 87, 0.6 * width + 0.3)


def _ring(canvas: _Canvas) -> None:
    """Plain enough to survive at 12 by 12 pixels, where the posterior can be summed exactly."""
    canvas.disc(50, 50, 44)
    canvas.disc(50, 50, 18, dark=False)


_DRAWINGS: dict[str, Callable[[_Canvas], None]] = {
    "cat": _cat,
    "letters": _letters,
    "shapes": _shapes,
    "lines": _lines,
    "ring": _ring,
    "blank": lambda canvas: None,
}
PICTURE_NAMES = tuple(_DRAWINGS)


def builtin_picture(name: str = "cat", side: int = 128) -> Image:
    """A square picture of -1 and +1, with dark as +1."""
    canvas = _Canvas(count("side", side, 4, MAX_PICTURE_SIDE))
    _DRAWINGS[one_of("name", name, PICTURE_NAMES)](canvas)
    return np.where(canvas.dark, np.int8(DARK), np.int8(LIGHT))
