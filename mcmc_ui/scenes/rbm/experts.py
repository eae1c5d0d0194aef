"""The product of experts: hidden units join one by one, and each multiplies the visible units' odds."""

from typing import Any

import numpy as np
import pandas as pd

from mcmc_ui.player import Axis, Caption, Panel, PerStep, Pick, Rects, Scene, bars
from mcmc_ui.scenes.rbm import pictures
from mcmc_ui.scenes.rbm.uses import Use, unit_name
from mcmc_ui.topic import Note, Pointer


def scene(s: Any, use: Use) -> Scene:
    model, (on, experts, products) = use.model, use.result
    active = np.flatnonzero(on)
    # Step 1 brings the biases, and each later one an expert. The caption follows the unit that moves most.
    joined = np.r_[-1, active]
    unit = np.r_[np.abs(products[0] - 0.5).argmax(), np.abs(np.diff(products, axis=0)).argmax(axis=1)]
    factors = np.vstack([model.b, model.W.T[active]])
    steps, totals = np.arange(len(joined)), factors.cumsum(axis=0)
    if pictures.is_graph(model):
        units, lit = np.arange(model.n_visible), Pick(pictures.ACTIVITY, on)
        y = Axis(range=(model.n_visible - 0.4, -0.6), ticks=dict(enumerate(pictures.visible_names(model))))
        x = Axis("P(v = 1)", (0, 1.1), ticks={0: "0", 0.5: "50%", 1: "100%"})
        panels = [
            pictures.two_layers(
                "switches", model, "Click a hidden unit to switch it", hidden=lit, pointer="click"
            ),
            Panel(
                "expert",
                [bars(units, PerStep(experts), horizontal=True, color="proposal")],
                x,
                y,
                "This expert alone",
            ),
            Panel(
                "product",
                [bars(units, PerStep(products), horizontal=True, color="accepted")],
                x,
                y,
                "The product so far",
            ),
        ]
    else:
        shape = pictures.visible_shape(model)
        tiles, layout = pictures.filters(model, model.W)
        left, top = pictures.tile_corners(np.arange(model.n_hidden), shape, layout)
        box = (left - 0.2, top - 0.2, left + shape[1] + 0.2, top + shape[0] + 0.2)
        is_joining = PerStep(joined[:, None] == np.arange(model.n_hidden))
        over = [
            Rects(*box, color="paper", opacity=0.7, shown=~on),
            Rects(*box, fill=0, outline="accepted", width=3, shown=on),
            Rects(*box, fill=0, outline="proposal", width=5, shown=is_joining),
        ]
        panels = [
            pictures.picture(
                "switches",
                tiles,
                "Click a hidden unit to switch it",
                pictures.SIGNED,
                over,
                pointer="click",
                phone_height=330,
            ),
            pictures.picture("expert", PerStep(pictures.folded(experts, shape)), "This expert alone"),
            pictures.picture("product", PerStep(pictures.folded(products, shape)), "The product so far"),
        ]
    return Scene(
        panels,
        n_steps=len(joined),
        captions=[
            Caption("Each hidden unit that is on is an expert, with an opinion on every visible unit."),
            Caption(
                "The visible biases come first. Alone, they give <<name>> a probability of <<p:%>>.",
                [r"\text{odds}(v_{<<i>>}) = e^{b_i}", "= <<after:exp>>"],
            ),
            Caption(
                "Hidden unit <<j>> joins. It matters most to <<name>>, whose probability becomes <<p:%>>.",
                [
                    r"\text{odds}(v_{<<i>>}) \leftarrow \text{odds} \times e^{w_{ij}}",
                    r"= <<before:exp>> \times <<factor:exp>>",
                    "= <<after:exp>>",
                ],
                "proposal",
            ),
        ],
        caption=np.minimum(np.arange(len(joined) + 1), 2),
        slots={
            "i": PerStep(unit + 1),
            "j": PerStep(joined + 1),
            "name": Pick([unit_name(model, i) for i in unit], PerStep(steps)),
            "before": PerStep((totals - factors)[steps, unit]),
            "factor": PerStep(factors[steps, unit]),
            "after": PerStep(totals[steps, unit]),
            "p": PerStep(products[steps, unit]),
        },
        widths=(1.3, 1, 1),
        step_name="factor",
    )


def switch(s: Any, use: Use, at: Pointer) -> dict[str, str]:
    """Switch the hidden unit nearest to a click."""
    model, on = use.model, use.result[0].copy()
    if pictures.is_graph(model):
        distances = np.abs(pictures.hidden_heights(model) - at.y)
    else:
        shape = pictures.visible_shape(model)
        left, top = pictures.tile_corners(
            np.arange(model.n_hidden), shape, pictures.filters(model, model.W)[1]
        )
        distances = np.hypot(left + shape[1] / 2 - at.x, top + shape[0] / 2 - at.y)
    on[distances.argmin()] ^= True
    return {"experts": "".join(map(str, on.astype(int)))}


def notes(s: Any, use: Use) -> list[Note]:
    text = (
        "These probabilities are exact. Odds multiply, so a single confident expert can veto all the others."
    )
    return [Note(text)]


def table(s: Any, use: Use) -> pd.DataFrame:
    on, experts, products = use.result
    names = ["biases", *(f"h{j + 1}" for j in np.flatnonzero(on))]
    columns = dict(zip(names, experts, strict=True))
    return pd.DataFrame({"unit": pictures.visible_names(use.model), **columns, "product": products[-1]})
