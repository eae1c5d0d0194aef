"""One real update in slow motion: the chain, the two statistics, and the change in the weights."""

from typing import Any

import numpy as np
import pandas as pd

import mcmc_core as mc
from mcmc_core.boltzmann.learner import LearningStep
from mcmc_ui.player import Axis, Caption, Layer, Panel, PerStep, Points, Raster, Rects, Scene, Segments, Text
from mcmc_ui.scenes.rbm import pictures
from mcmc_ui.scenes.rbm.runs import watched_step
from mcmc_ui.topic import Note

_GAP = 0.55  # between two layers of the chain, in layers' widths
_MOST_COLUMNS = 8  # of a statistic that is written out in numbers


def scene(s: Any, run: mc.RBMTraining) -> Scene:
    step, model = watched_step(s, run), run.model
    i, j = step.largest_change
    chain = _chain(step, run)
    captions = [*_chain_captions(step, run, len(chain)), *_statistic_captions(step, run)]
    n = len(chain)
    slots = {
        "unit": pictures.visible_names(model)[i],
        "i": i + 1,
        "j": j + 1,
        "epoch": step.epoch,
        "update": step.update + 1,
        "rows": len(step.batch),
        "chains": run.recipe.n_chains if run.recipe.method == "pcd" else len(step.batch),
        "rate": step.rate,
        "before": step.model.W[i, j],
        "after": step.model.W[i, j] + step.change[i, j],
        **{name: getattr(step, name)[i, j] for name in ("positive", "negative", "carried", "change")},
    }
    # The unit followed is v_i in the visible layers and h_j in the hidden ones.
    followed = [(layer, j if t % 2 else i) for t, layer in enumerate(chain)]
    for name, column in (("input", 0), ("p", 1), ("drawn", 2)):
        values = [np.nan if layer[column] is None else layer[column][unit] for layer, unit in followed]
        slots[name] = PerStep(np.r_[values, [np.nan] * 3])
    top = float(max(step.positive.max(), step.negative.max())) or 1.0
    return Scene(
        [
            _chain_panel(chain, model, (i, j), run.recipe.method),
            _statistic("positive", "Positive: ⟨v h⟩ of the data", step.positive / top, step, model, n),
            _statistic("negative", "Negative: ⟨v h⟩ of the model", step.negative / top, step, model, n + 1),
            _statistic("change", "Change in the weights", step.change, step, model, n + 2),
        ],
        n_steps=n + 2,
        captions=captions,
        caption=np.arange(n + 3),
        slots=slots,
        grid="chain chain chain / positive negative change",
        description="One Markov chain layer by layer, then the statistics and the change in the weights.",
    )


def _chain(step: LearningStep, run: mc.RBMTraining) -> list[tuple[Any, Any, Any]]:
    """The first chain's v0, h0, v1, h1 and on: each one's input, probabilities and draw, or None."""
    model = step.model
    if not len(step.v):
        row = run.rows[step.batch[0]]
        return [(None, None, row), (model.hidden_input(row), step.p_data[0], None)]
    layers: list[tuple[Any, Any, Any]] = []
    for t, v in enumerate(step.v[:, 0]):
        layers.append(
            (model.visible_input(step.h[t - 1, 0]), step.p_v[t - 1, 0], v) if t else (None, None, v)
        )
        layers.append((model.hidden_input(v), step.p_h[t, 0], step.h[t, 0] if t < len(step.h) else None))
    return layers


def _chain_captions(step: LearningStep, run: mc.RBMTraining, n_layers: int) -> list[Caption]:
    is_kept = run.recipe.method == "pcd"
    origin = "where a persistent chain was left" if is_kept else "a row of the data"
    captions = [
        Caption(f"Update <<update>>, in epoch <<epoch>>. The first of <<chains>> chains: v0 is {origin}.")
    ]
    if not len(step.v):
        captions = [Caption("Update <<update>>: v0 is a row of the data. The exact gradient needs no chain.")]
    value = [r"= \operatorname{sigmoid}(<<input>>)", "= <<p>>"]
    for layer in range(1, n_layers):
        t = layer // 2
        up = [rf"P(h_{{<<j>>}} = 1 \mid v^{{({t})}})", r"= \operatorname{sigmoid}(c_j + (W'v)_j)", *value]
        down = [
            rf"P(v_{{<<i>>}} = 1 \mid h^{{({t - 1})}})",
            r"= \operatorname{sigmoid}(b_i + (Wh)_i)",
            *value,
        ]
        if layer == n_layers - 1:
            captions.append(
                Caption("The last hidden layer is not drawn: its probabilities are less noisy.", up)
            )
        elif layer == 1 and is_kept:
            words = "Up, with the probabilities kept from the last update. The marked unit drew <<drawn>>."
            captions.append(Caption(words, [up[0], "= <<p>>"], "accepted"))
        elif layer % 2:
            captions.append(
                Caption(
                    "Up: all hidden units are drawn at once. The marked one drew <<drawn>>.", up, "accepted"
                )
            )
        else:
            captions.append(
                Caption(
                    "Down: all visible units are drawn at once. <<unit>> drew <<drawn>>.", down, "accepted"
                )
            )
    return captions


def _statistic_captions(step: LearningStep, run: mc.RBMTraining) -> list[Caption]:
    pair = "<<unit>> and hidden unit <<j>> are on together"
    where = "at the ends of the <<chains>> chains" if len(step.v) else "summed over every state of the model"
    return [
        Caption(
            f"How often {pair}, in the batch of <<rows>> rows.",
            r"\langle v_i h_j \rangle_\text{data} = <<positive>>",
        ),
        Caption(f"How often {pair}, {where}.", r"\langle v_i h_j \rangle_\text{model} = <<negative>>"),
        Caption(
            "The weight between <<unit>> and hidden unit <<j>> moves most: from <<before:4>> to <<after:4>>.",
            [
                r"\Delta w = \text{rate} \cdot (\text{positive} - \text{negative}) + \text{carried}",
                r"= <<rate>> \cdot (<<positive>> - <<negative>>) + <<carried:()>>",
                "= <<change>>",
            ],
            "highlight",
        ),
    ]


def _from(step: int, n_steps: int) -> PerStep:
    return PerStep(np.arange(n_steps + 1) >= step)


def _chain_panel(
    chain: list[tuple[Any, Any, Any]], model: mc.RBM, marked: tuple[int, int], method: str
) -> Panel:
    """Each layer is a box of side 1. A unit's shade is its probability, and a dot says that it drew 1."""
    as_graph = pictures.is_graph(model)
    shapes = (
        [(n, 1) for n in model.W.shape]
        if as_graph
        else [pictures.visible_shape(model), pictures.block(model.n_hidden)]
    )
    layers: list[Layer] = []
    for t, (_, p, drawn) in enumerate(chain):
        (height, width), left, shown = shapes[t % 2], t * (1 + _GAP), _from(t, len(chain) + 2)
        row, column = np.divmod(np.arange(model.W.shape[t % 2]), width)
        x, y, dx, dy = left + column / width, row / height, 1 / width, 1 / height
        cells = pictures.folded(np.zeros(len(row)) if p is None else p, (height, width))
        layers.append(
            Raster(left, 0, left + 1, 1, color=pictures.shades(cells, pictures.ACTIVITY), shown=shown)
        )
        if drawn is not None:
            on = drawn == 1
            size = {"size": min(6, 40 / height)} if as_graph else {"size": 0.36 * min(dx, dy), "scaled": True}
            layers.append(Points(x[on] + dx / 2, y[on] + dy / 2, shown=shown, name="on", **size))  # type: ignore[arg-type]
        u = marked[t % 2]
        layers += [
            Rects(x[u], y[u], x[u] + dx, y[u] + dy, fill=0, outline="highlight", width=3, shown=shown),
            Text(left + 0.5, 1.14, f"{'vh'[t % 2]}{t // 2}", bold=True, shown=shown),
        ]
        if t:
            layers.append(Segments(left - 0.85 * _GAP, 0.5, left - 0.15 * _GAP, 0.5, arrow=True, shown=shown))
    layers.append(Rects([], [], [], [], color="accepted", name="probability"))
    right = len(chain) * (1 + _GAP) - _GAP
    if as_graph:
        heights = (np.arange(model.n_visible) + 0.5) / model.n_visible
        layers.append(
            Text(
                0,
                heights,
                pictures.visible_names(model),
                align="right",
                dx=-6,
                size=min(14, 100 / model.n_visible),
                fit=0.2 * right,
            )
        )
    x_axis = Axis(range=(-(0.22 if as_graph else 0.02) * right, 1.02 * right), hidden=True)
    title = "The positive phase" if method == "exact" else "The Markov chain inside the update"
    return Panel("chain", layers, x_axis, Axis(range=(1.3, -0.03), hidden=True), title, equal=not as_graph)


def _statistic(key: str, title: str, values: np.ndarray, step: LearningStep, model: mc.RBM, at: int) -> Panel:
    """A (visible, hidden) table: numbers for a small model, or else a picture for each hidden unit."""
    colors = pictures.SIGNED if key == "change" else pictures.ACTIVITY
    shown, (i, j) = PerStep([False, True], at=[0, at]), step.largest_change
    mark: dict[str, Any] = {"fill": 0, "outline": "highlight", "width": 3, "shown": shown}
    if pictures.is_graph(model) and max(model.W.shape) <= _MOST_COLUMNS:
        row, column = np.indices(values.shape).reshape(2, -1)
        slots = {"value": getattr(step, key).ravel()}
        layers = [
            Raster(color=pictures.shades(values, colors), shown=shown, opacity=0.6),
            Text(column + 0.5, row + 0.5, "<<value:.3>>", slots, size=13, fit=0.9, halo=False, shown=shown),
            Rects(j, i, j + 1, i + 1, **mark),
        ]
        word = "unit " if model.n_hidden <= 4 else ""  # h0 and h1 are the chain's steps here
        x = Axis(range=(0, model.n_hidden), ticks={n + 0.5: f"{word}{n + 1}" for n in range(model.n_hidden)})
        y = Axis(
            range=(model.n_visible, 0),
            ticks={n + 0.5: name for n, name in enumerate(pictures.visible_names(model))},
        )
        return Panel(key, layers, x, y, title)
    tiles, layout = pictures.filters(model, values, aspect=2)
    shape = pictures.visible_shape(model)
    left, top = np.add(pictures.tile_corners(j, shape, layout), divmod(i, shape[1])[::-1])
    layers = [
        Raster(color=pictures.shades(tiles, colors), shown=shown),
        Rects(left - 0.3, top - 0.3, left + 1.3, top + 1.3, **mark),
    ]
    return pictures.framed(key, layers, tiles.shape, title, phone_height=180)


def notes(s: Any, run: mc.RBMTraining) -> list[Note]:
    noise = (
        "Its negative statistic is exact."
        if run.recipe.method == "exact"
        else "Its negative statistic comes from short chains, so it is noisy and can be biased."
    )
    return [
        Note(f"This is a real update of the run. {noise} “Carried” is what momentum and weight decay add.")
    ]


def table(s: Any, run: mc.RBMTraining) -> pd.DataFrame:
    step = watched_step(s, run)
    i, j = np.indices(step.change.shape).reshape(2, -1)
    columns = {name: getattr(step, name).ravel() for name in ("positive", "negative", "carried", "change")}
    names = np.array(pictures.visible_names(run.model))
    return pd.DataFrame({"visible": names[i], "hidden": j + 1, "weight": step.model.W.ravel(), **columns})
