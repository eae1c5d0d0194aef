"""The player: a scene is described in Python, and replayed in the browser."""

from mcmc_ui.player.layers import (
    Contours,
    Ellipses,
    Histogram,
    Layer,
    Line,
    Points,
    Raster,
    Rects,
    Segments,
    Text,
)
from mcmc_ui.player.scene import Axis, Caption, Panel, Scene
from mcmc_ui.player.shapes import bars, graph, hline, span, vline
from mcmc_ui.player.values import PerStep, Pick, Ramp

__all__ = [
    "Axis",
    "Caption",
    "Contours",
    "Ellipses",
    "Histogram",
    "Layer",
    "Line",
    "Panel",
    "PerStep",
    "Pick",
    "Points",
    "Ramp",
    "Raster",
    "Rects",
    "Scene",
    "Segments",
    "Text",
    "bars",
    "graph",
    "hline",
    "span",
    "vline",
]
