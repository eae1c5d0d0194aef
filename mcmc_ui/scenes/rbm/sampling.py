"""Block Gibbs in a trained RBM: completing what is partly known, and dreaming from noise."""

from typing import Any

import numpy as np
import pandas as pd

import mcmc_core as mc
from mcmc_core.boltzmann.block_gibbs import BlockGibbsRun
from mcmc_core.lattice.strokes import stroke_mask
from mcmc_ui.player import (
    Axis,
    Caption,
    Layer,
    Line,
    Panel,
    PerStep,
    Pick,
    Scene,
    Segments,
    Text,
    bars,
    hline,
)
from mcmc_ui.scenes.chain_diagnostics import verdict_note
from mcmc_ui.scenes.rbm import pictures
from mcmc_ui.scenes.rbm.uses import Use, completion_diagnoses, dream_diagnoses, known_units, unit_name
from mcmc_ui.topic import Note, Pointer

REMEDY = "take more Gibbs steps, or train with weight decay, since large weights make the chains slow"
_STEP_TICKS = {step + 1.0: f"{step:,}" for step in (0, 1, 10, 100, 1000)}  # a log axis has no place for 0


def _half_steps(run: BlockGibbsRun) -> tuple[np.ndarray, np.ndarray]:
    """The rows of the visible and the hidden layer to show, when the start is row 0 and they take turns."""
    steps = np.arange(2 * run.v.shape[1] + 1)
    return steps // 2, (steps + 1) // 2


def _with_start(first: Any, later: np.ndarray) -> np.ndarray:
    return np.concatenate([np.broadcast_to(first, later.shape[1:])[None], later])


def _story(run: BlockGibbsRun, opening: str) -> dict[str, Any]:
    """The captions of the first chain. Each follows the unit whose draw was least certain."""
    model, n = run.model, run.v.shape[1]
    before = _with_start(run.start[0], run.v[0, :-1])
    layers = (
        (model.hidden_input(before), run.p_h[0], run.h[0]),
        (model.visible_input(run.h[0]), run.p_v[0], run.v[0]),
    )
    units = [
        np.abs(run.p_h[0] - 0.5).argmin(axis=1),
        np.where(run.clamped, 1, np.abs(run.p_v[0] - 0.5)).argmin(axis=1),
    ]
    picked = [
        [values[np.arange(n), unit] for values in layer] for layer, unit in zip(layers, units, strict=True)
    ]
    inputs, p, drawn = (PerStep(np.column_stack(pair).ravel()) for pair in zip(*picked, strict=True))
    unit = np.column_stack(units).ravel()
    value = [r"= \operatorname{sigmoid}(<<input>>)", "= <<p>>"]
    down = Caption(
        "Down: the free visible units are drawn at once; <<name>> drew <<drawn>>.",
        [r"P(v_{<<unit>>} = 1 \mid h) = \operatorname{sigmoid}(b_i + (Wh)_i)", *value],
        "accepted",
    )
    return {
        "n_steps": 2 * n,
        "captions": [
            Caption(opening),
            Caption(
                "Up: the hidden units are drawn at once; h<<unit>> drew <<drawn>>.",
                [r"P(h_{<<unit>>} = 1 \mid v) = \operatorname{sigmoid}(c_j + (W'v)_j)", *value],
                "proposal",
            ),
            Caption("Every visible unit is clamped, so only the hidden ones move.")
            if run.clamped.all()
            else down,
        ],
        "caption": np.r_[0, np.tile([1, 2], n)],
        "slots": {
            "input": inputs,
            "p": p,
            "drawn": drawn,
            "unit": PerStep(unit + 1),
            "name": Pick(
                [unit_name(model, i) for i in range(model.n_visible)], PerStep(np.repeat(units[1], 2))
            ),
        },
        "step_name": "half-step",
    }


def _live_graph(run: BlockGibbsRun, title: str, **options: Any) -> Panel:
    """The two layers, lit as in the first chain."""
    v_rows, h_rows = _half_steps(run)
    v = PerStep(_with_start(run.start[0], run.v[0]) == 1, row=v_rows)
    h = PerStep(_with_start(False, run.h[0]), row=h_rows)
    visible, hidden = (Pick(pictures.ACTIVITY, layer) for layer in (v, h))
    return pictures.two_layers("known", run.model, title, visible=visible, hidden=hidden, **options)


def _probabilities(key: str, title: str, estimates: PerStep, exact: Any, heights: Any, y: Axis) -> Panel:
    layers: list[Layer] = [bars(heights, estimates, 0.55, horizontal=True, color="accepted", name="estimate")]
    if exact is not None:
        layers.append(
            Segments(
                exact, heights - 0.4, exact, heights + 0.4, width=3, dash="dash", color="exact", name="exact"
            )
        )
    return Panel(key, layers, Axis("probability", (0, 1.02), ticks={0: "0", 0.5: "50%", 1: "100%"}), y, title)


def completion_scene(s: Any, use: Use) -> Scene:
    run, model, known = use.result, use.model, known_units(s, use)
    v_rows, h_rows = _half_steps(run)
    v_means, h_means = run.running_means()
    exact_v, exact_h = run.exact or (None, None)
    story = _story(run, "The known units are clamped. The others start as noise.")
    if pictures.is_graph(model):
        ticks = Text(
            pictures.VISIBLE_X,
            np.arange(len(known)),
            [{"1": "✓", "0": "✗", "?": "?"}[m] for m in known],
            bold=True,
            halo=False,
        )
        names = Axis(
            range=(model.n_visible - 0.4, -0.6), ticks=dict(enumerate(pictures.visible_names(model)))
        )
        hidden = Axis(
            range=(model.n_hidden - 0.4, -0.6), ticks={j: f"h{j + 1}" for j in range(model.n_hidden)}
        )
        panels = [
            _live_graph(run, "Click a visible unit: ✓ yes, ✗ no, ? unknown", over=[ticks], pointer="click"),
            _probabilities(
                "hidden",
                "Hidden units",
                PerStep(h_means, row=h_rows - 1),
                exact_h,
                np.arange(model.n_hidden),
                hidden,
            ),
            _probabilities(
                "visible",
                "Recommendations",
                PerStep(v_means, row=v_rows - 1),
                exact_v,
                np.arange(model.n_visible),
                names,
            ),
        ]
        heights = (model.n_hidden + 4, model.n_visible + 4)
        return Scene(panels, grid="known hidden / known visible", heights=heights, **story)

    shape = pictures.visible_shape(model)
    samples = pictures.sheet(_with_start(run.start, run.v.swapaxes(0, 1))[:, :4], shape, (2, 2))
    active = pictures.folded(_with_start(False, run.h[0]), pictures.block(model.n_hidden))
    panels = [
        pictures.known_picture(
            "known", known, shape, "Known: draw here", pointer="draw", brush=2 * pictures.pen_radius(shape)
        ),
        pictures.picture("hidden", PerStep(active, row=h_rows), "Hidden layer", pictures.ACTIVITY),
        pictures.picture("samples", PerStep(samples, row=v_rows), "Four of the chains"),
        pictures.picture(
            "mean", PerStep(pictures.folded(v_means, shape), row=v_rows - 1), "Mean of all chains"
        ),
    ]
    if exact_v is not None:
        panels.append(pictures.picture("exact", pictures.folded(exact_v, shape), "Exact mean"))
    last = "mean" if exact_v is None else "exact"
    return Scene(
        panels,
        grid=f"known samples hidden / known mean {last}",
        widths=(1.6, 1, 1),
        phone_grid=f"known known / samples hidden / mean {last}",
        **story,
    )


def mark(s: Any, use: Use, at: Pointer) -> dict[str, str]:
    """A click on a named unit takes it round unknown, yes and no. A stroke paints with the pen."""
    known = known_units(s, use)
    if pictures.is_graph(use.model):
        i = int(np.clip(round(at.y), 0, len(known) - 1))
        known[i] = pictures.NEXT_MARK[known[i]]
    else:
        shape = pictures.visible_shape(use.model)
        known[stroke_mask(shape, at.path - 0.5, pictures.pen_radius(shape)).ravel()[: len(known)]] = s.pen
    return {"known": "".join(known)}


def dream_scene(s: Any, use: Use) -> Scene:
    run, model = use.result, use.model
    v_rows, _ = _half_steps(run)
    states, energies = _with_start(run.start, run.v.swapaxes(0, 1)), run.free_energies()
    steps = np.arange(energies.shape[1])
    trace: list[Layer] = [
        Line(steps + 1, energies[0], born=2 * steps, width=1, color="proposal", name="first chain"),
        Line(steps + 1, energies.mean(axis=0), born=2 * steps, color="accepted", name="mean of the chains"),
    ]
    if use.rows is not None:
        trace.append(hline(model.free_energy(use.rows).mean(), color="target", name="training rows"))
    energy = Panel(
        "energy",
        trace,
        Axis("Gibbs step", log=True, ticks=_STEP_TICKS),
        Axis("F(v)"),
        "Free energy: lower is likelier",
    )
    story = _story(run, "Every chain starts from noise, and nothing is clamped.")
    if pictures.is_graph(model):
        dreams = pictures.unit_columns("dreams", model, states[v_rows], "Each column is a chain")
        return Scene([_live_graph(run, "The first chain"), dreams, energy], widths=(1, 1, 1.1), **story)
    dreams = pictures.picture(
        "dreams",
        PerStep(pictures.sheet(states, pictures.visible_shape(model), (4, 4)), row=v_rows),
        "Sixteen chains",
        phone_height=330,
    )
    return Scene([dreams, energy], **story)


def _verdict(diagnoses: dict[str, mc.Diagnosis]) -> list[Note]:
    if not diagnoses:
        return [Note("Every visible unit is known, so there is nothing to fill in.")]
    return [verdict_note(mc.judge(list(diagnoses.values()), REMEDY))]


def completion_notes(s: Any, use: Use) -> list[Note]:
    return _verdict(completion_diagnoses(s, use))


def dream_notes(s: Any, use: Use) -> list[Note]:
    return _verdict(dream_diagnoses(s, use))


def table(s: Any, use: Use) -> pd.DataFrame:
    run = use.result
    columns = {
        "unit": pictures.visible_names(use.model),
        "clamped": run.clamped,
        "estimate": run.running_means()[0][-1],
    }
    return pd.DataFrame(columns | ({"exact": run.exact[0]} if run.exact else {}))
