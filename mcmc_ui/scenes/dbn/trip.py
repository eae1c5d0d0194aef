"""A digit's way up to the top layer, and back down."""

from typing import Any

import numpy as np
import pandas as pd

import mcmc_core as mc
from mcmc_core.boltzmann.dbn import RoundTrip
from mcmc_core.comparison import significant
from mcmc_core.lattice.strokes import stroke_mask
from mcmc_ui.player import Axis, Caption, Panel, PerStep, Scene, bars
from mcmc_ui.scenes.dbn.runs import chosen_digit
from mcmc_ui.scenes.rbm import pictures
from mcmc_ui.topic import Pointer

_PEN = pictures.pen_radius((8, 8))


def _layer(key: str, values: np.ndarray, title: str, at: int, **options: Any) -> Panel:
    """A layer that appears at a step. The keys of the pixels end in 0."""
    colors, shape = (
        (pictures.INK, (8, 8)) if key.endswith("0") else (pictures.ACTIVITY, pictures.block(len(values)))
    )
    return pictures.picture(
        key, PerStep([pictures.folded(values, shape)], at=[at]), title, colors, phone_height=170, **options
    )


def _passing(p: np.ndarray, layer: int, source: str) -> Caption:
    """The conditional of the layer's least certain unit."""
    unit = int(np.abs(p - 0.5).argmin())
    way, inputs = ("Up", "c + W'v") if "below" in source else ("Down", "b + Wh")
    name, symbol = (f"layer {layer}", f"h^{{({layer})}}") if layer else ("the pixels", "v")
    with np.errstate(divide="ignore"):
        log_odds = np.log(p[unit] / (1 - p[unit]))
    formula = [
        rf"P({symbol}_{{{unit + 1}}} = 1) = \operatorname{{sigmoid}}(({inputs})_{{{unit + 1}}})",
        rf"= \operatorname{{sigmoid}}({significant(log_odds)})",
        f"= {p[unit]:.3f}",
    ]
    return Caption(f"{way}: the probabilities of {name} come from {source}.", formula, "accepted")


def scene(s: Any, run: tuple[mc.DBN, RoundTrip]) -> Scene:
    _, trip = run
    n = len(trip.up) - 1  # hidden layers
    up, down = [layer[0] for layer in trip.up], [layer[0] for layer in trip.down]
    # Steps: the lower layers, the label, the top layer, its draw, then each layer on the way down.
    panels = [_layer("up0", up[0], "The digit: draw here", 0, pointer="draw", brush=2 * _PEN)]
    panels += [_layer(f"up{k}", up[k], f"→ Layer {k}", k + (k == n)) for k in range(1, n + 1)]
    titles = ["Back down ←", *(f"Layer {k} ←" for k in range(1, n)), f"Layer {n}, drawn"]
    panels += [_layer(f"down{k}", down[k], titles[k], 2 * n + 2 - k) for k in range(n, -1, -1)]
    label = bars(np.arange(10), PerStep(trip.p_labels, at=[n]), horizontal=True, color="accepted")
    digits = Axis("", (9.6, -0.6), ticks={d: str(d) for d in range(10)})
    panels.append(
        Panel("labels", [label], Axis("probability", (0, 1), ticks={0: "0", 1: "1"}), digits, "The label")
    )

    captions = [
        Caption("A digit of 64 pixels is about to go up through the stack."),
        *(_passing(up[k], k, "the layer below") for k in range(1, n)),
        Caption(
            "The top RBM tries each label beside that layer. The lowest free energy F belongs to <<label>>.",
            [r"P(\text{label } <<label>>) = \frac{e^{-F(<<label>>)}}{\sum_d e^{-F(d)}}", "= <<confidence>>"],
            "highlight",
        ),
        _passing(up[n], n, "the layer below and the label"),
        Caption(
            "The top layer is drawn: <<n_on>> units are on. Nothing else of the digit goes back down.",
            color="proposal",
        ),
        *(_passing(down[k], k, "a draw of the layer above") for k in range(n - 1, -1, -1)),
    ]
    slots = {
        "label": trip.p_labels[0].argmax(),
        "confidence": trip.p_labels[0].max(),
        "n_on": int(down[n].sum()),
    }
    ups, downs = (" ".join(f"{way}{k}" for k in range(n + 1)) for way in ("up", "down"))
    return Scene(
        panels,
        n_steps=len(captions) - 1,
        captions=captions,
        caption=np.arange(len(captions)),
        slots=slots,
        grid=f"{ups} labels / {downs} labels",
        phone_grid=" / ".join([*(f"up{k} down{k}" for k in range(n + 1)), "labels labels"]),
    )


def draw(s: Any, run: Any, at: Pointer) -> dict[str, str]:
    pixels = chosen_digit(s).astype(int)
    pixels[stroke_mask((8, 8), at.path - 0.5, _PEN).ravel()] = int(s.pen)
    return {"drawing": "".join(map(str, pixels))}


def table(s: Any, run: tuple[mc.DBN, RoundTrip]) -> pd.DataFrame:
    layers = [
        pd.DataFrame({"layer": k, "unit": np.arange(up.size) + 1, "up": up[0], "down": down[0]})
        for k, (up, down) in enumerate(zip(run[1].up, run[1].down, strict=True))
    ]
    return pd.concat(layers)
