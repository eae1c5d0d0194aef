"""Learning: the data's statistics and the model's, side by side as the weights move."""

from typing import Any

import numpy as np
import pandas as pd

from mcmc_core.boltzmann.machine_learning import BoltzmannTraining
from mcmc_ui.player import Axis, Caption, Layer, Line, Panel, PerStep, Pick, Points, Scene, Text, bars, hline
from mcmc_ui.scenes.boltzmann.network import network, ring
from mcmc_ui.scenes.boltzmann.runs import learning_table
from mcmc_ui.scenes.rbm.extras import show_table
from mcmc_ui.topic import Button, Note

_MOST_TICKS = 28


def _labels(run: BoltzmannTraining) -> list[str]:
    return [f"x{i + 1}" for i in range(run.parameters.shape[1])]


def _pairs(n_units: int) -> tuple[np.ndarray, np.ndarray]:
    """Each unit with itself, then each pair of units."""
    i, j = np.triu_indices(n_units, 1)
    return np.r_[np.arange(n_units), i], np.r_[np.arange(n_units), j]


def scene(s: Any, run: BoltzmannTraining) -> Scene:
    labels, epochs = _labels(run), np.arange(len(run.parameters))
    i, j = _pairs(len(labels))
    data, model = run.data_statistics[:, i, j], run.model_statistics[:, i, j]
    places, names = (
        np.arange(len(i)),
        [labels[a] if a == b else labels[a] + labels[b] for a, b in zip(i, j, strict=True)],
    )
    widest = np.abs(data - model).argmax(axis=1)
    statistics: list[Layer] = [
        bars(places - 0.2, PerStep(data.astype(np.float32)), 0.4, color="target", name="data"),
        bars(places + 0.2, PerStep(model.astype(np.float32)), 0.4, color="accepted", name="model"),
        Points(PerStep(widest), 1.08, shape="diamond", size=6, color="highlight", name="largest gap"),
    ]
    if len(names) <= _MOST_TICKS:
        numbers = [name[1:].replace("x", "·") for name in names]
        statistics.append(Text(places, -0.14, numbers, size=13, angle=90 * (len(names) > 15), halo=False))
    across = Axis("each unit, then each pair", (-0.6, len(names) - 0.4), ticks={})
    how_often = Axis("how often on", (-0.28, 1.15), ticks={0: "0", 0.5: "50%", 1: "100%"})
    positions, radius = ring(len(labels))
    x, y = positions[run.n_visible :].T
    hidden = Points(x, y, size=1.3 * radius, scaled=True, shape="ring", width=4, color="highlight")
    key = [Points([], [], shape="ring", size=6, color="highlight", name="hidden")] if len(x) else []
    likelihood = [
        hline(run.upper_bound, name="best possible"),
        hline(run.baseline, color="muted", dash="dot", name="independent units"),
        Line(epochs, run.log_likelihood, born=epochs, color="accepted"),
    ]
    values = ["= <<data>> - <<model>>", "= <<gap>>"]
    means = r" = \langle {0} \rangle_\text{{data}} - \langle {0} \rangle_\text{{model}}"
    gradient = [r"\partial \ln P / \partial w_{ij}" + means.format("x_i x_j"), *values]
    for_bias = [r"\partial \ln P / \partial \theta_i" + means.format("x_i"), *values]
    gap = (data - model)[epochs, widest].round(12)
    return Scene(
        [
            network(run.parameters.astype(np.float32), labels, "faint", "Weights", [hidden, *key]),
            Panel(
                "statistics",
                statistics,
                across,
                how_often,
                "Units and pairs: the data beside the model",
            ),
            Panel(
                "likelihood",
                likelihood,
                Axis("epoch", (0, epochs[-1])),
                Axis("nats per row"),
                "Exact log-likelihood",
            ),
        ],
        n_steps=epochs[-1],
        captions=[
            Caption(
                "The largest gap is at <<name>>, so that weight is pushed <<way>>.", gradient, "highlight"
            ),
            Caption("The largest gap is at <<name>>, so that bias is pushed <<way>>.", for_bias, "highlight"),
            Caption(
                "The statistics have met to within 0.001, so learning has all but stopped.",
                gradient,
                "accepted",
            ),
        ],
        caption=np.where(np.abs(gap) < 0.001, 2, widest < len(labels)),
        slots={
            "name": Pick(names, PerStep(widest)),
            "way": Pick(("down", "up"), PerStep(gap > 0)),
            "data": PerStep(data[epochs, widest]),
            "model": PerStep(model[epochs, widest]),
            "gap": PerStep(gap),
        },
        grid="network statistics / network likelihood",
        widths=(1, 2),
        heights=(1.3, 1),
        step_name="epoch",
    )


def notes(s: Any, run: BoltzmannTraining) -> list[Note]:
    short = run.upper_bound - run.log_likelihood[-1]
    text = f"The log-likelihood is exact, and {short:.3f} nats short of the best possible."
    if short < 0.15:
        found = [Note(text, "good")]
    elif run.largest_gap[-1] < (0.12 if s.statistics == "sampled" else 0.01):
        more = (
            Button("Use 3 hidden units", {"n_hidden": 3}) if s.n_hidden < 3 and run.n_visible <= 9 else None
        )
        why = "The statistics have met, but pairs of these units do not capture the data, or not yet."
        found = [Note(f"{text} {why} Try more hidden units or epochs.", "warning", more)]
    else:
        found = [Note(f"{text} The statistics have not met: use more epochs, or a lower rate.", "warning")]
    if names := learning_table(s).names:
        found.append(
            Note(
                "The visible units: " + ", ".join(f"x{i + 1} is {name}" for i, name in enumerate(names)) + "."
            )
        )
    return found


def preview(s: Any) -> None:
    show_table(learning_table(s))


def table(s: Any, run: BoltzmannTraining) -> pd.DataFrame:
    labels = np.array(_labels(run))
    i, j = _pairs(len(labels))
    last = {"weight_or_bias": run.parameters, "data": run.data_statistics, "model": run.model_statistics}
    return pd.DataFrame(
        {"unit": labels[i], "other": labels[j]} | {name: values[-1, i, j] for name, values in last.items()}
    )
