"""Training as it replays: the weights, the fantasy particles and the curves; and the methods compared."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

import mcmc_core as mc
from mcmc_core.boltzmann.checkpoints import Checkpoint
from mcmc_core.boltzmann.enumeration import MAX_EXACT_UNITS
from mcmc_core.boltzmann.training import CURVES
from mcmc_core.estimate import Z_95
from mcmc_ui.player import Axis, Caption, Layer, Line, Panel, PerStep, Scene, Segments, hline
from mcmc_ui.scenes.rbm import pictures
from mcmc_ui.topic import Button, Note

_COLORS = {"cd": "series1", "growing": "series3", "pcd": "series2", "exact": "series0"}
_PARTICLES = {"pcd": "Fantasy particles", "exact": "The model's samples"}
_LIKELIHOOD = r"\langle \ln P(v) \rangle = -\langle F(v) \rangle - \ln Z"


def curve(points: Sequence[Checkpoint], number: str, at: Any = None, **style: Any) -> list[Layer]:
    """A number against the epoch, with 95% error bars on an estimated likelihood. ``at`` makes it grow."""
    x, y, error = (
        np.array([getattr(p, field) for p in points]) for field in ("epoch", number, "standard_error")
    )
    if np.isnan(y).all():
        return []
    layers: list[Layer] = [Line(x, y, born=at, **{"color": "accepted", **style})]
    if number.endswith("likelihood") and error.any():
        layers.append(
            Segments(x, y - Z_95 * error, x, y + Z_95 * error, born=at, color="ink", name="95% error bar")
        )
    return layers


def interim(points: Sequence[Checkpoint]) -> Scene:
    """The curves so far, while a long run goes on."""
    held_out = curve(points, "held_out_log_likelihood", color="highlight", name="held out")
    likelihood = [*curve(points, "log_likelihood", name="training rows"), *held_out]
    return Scene(
        [
            Panel("likelihood", likelihood, Axis("epoch"), Axis("nats per row"), "Log-likelihood so far"),
            Panel(
                "error", curve(points, "reconstruction_error"), Axis("epoch"), Axis(), "Reconstruction error"
            ),
        ],
        phone_grid="likelihood error",
    )


def _yardsticks(run: mc.RBMTraining, highest: float) -> list[Layer]:
    """The bound is left out where it lies so far above that the curves would be squashed."""
    layers: list[Layer] = [hline(run.baseline, color="muted", dash="dot", name="independent units")]
    if run.upper_bound - run.baseline < 10 * (highest - run.baseline) or highest < run.baseline + 0.5:
        layers.append(hline(run.upper_bound, name="best possible"))
    return layers


def _likelihood_title(run: mc.RBMTraining) -> str:
    return "Exact log-likelihood" if run.model.is_tractable else "Estimated log-likelihood"


def _model_panels(run: mc.RBMTraining) -> list[Panel]:
    model, title = run.model, _PARTICLES.get(run.recipe.method, "Where the chains end")
    weights = np.array([point.model.W for point in run.checkpoints], np.float32)
    particles = np.array([point.particles for point in run.checkpoints])
    if pictures.is_graph(model):
        return [
            pictures.two_layers("weights", model, "Weights", weights),
            pictures.unit_columns("particles", model, particles[:, :8], title),
        ]
    filters, _ = pictures.filters(model, weights, aspect=0.8)
    dreams = pictures.sheet(particles, pictures.visible_shape(model), (5, 2))
    return [
        pictures.picture("weights", PerStep(filters), "Each hidden unit's weights", pictures.SIGNED),
        pictures.picture("particles", PerStep(dreams), title),
    ]


def training_scene(s: Any, run: mc.RBMTraining) -> Scene:
    points, at = run.checkpoints, np.arange(len(run.checkpoints))
    epochs, held_out = Axis("epoch", (0, run.recipe.n_epochs)), {"color": "highlight", "name": "held out"}
    likelihood = [
        *_yardsticks(run, run.curve("log_likelihood").max()),
        *curve(points, "log_likelihood", at, name="training rows"),
        *curve(points, "held_out_log_likelihood", at, **held_out),
    ]
    energy = [
        *curve(points, "particle_free_energy", at, color="proposal", name="chains", width=1.5),
        *curve(points, "free_energy", at),
        *curve(points, "held_out_free_energy", at, **held_out),
    ]
    error, errors = curve(points, "reconstruction_error", at), run.curve("reconstruction_error")
    formula = [_LIKELIHOOD, "= <<minus_F:.2>> - <<log_z:.2>>", "= <<ll:.2>>"]
    how = "" if run.model.is_tractable else " Here ln Z is an estimate, ± <<se:2>>."
    return Scene(
        [
            *_model_panels(run),
            Panel("likelihood", likelihood, epochs, Axis("nats per row"), _likelihood_title(run)),
            Panel(
                "error",
                error,
                epochs,
                Axis(log=bool(0 < errors.min() < errors.max() / 30)),
                "Reconstruction error",
            ),
            Panel("energy", energy, epochs, Axis(), "Free energy F"),
        ],
        n_steps=len(points) - 1,
        captions=[
            Caption(
                "Before training: the weights are near 0, and the biases match each column's mean." + how,
                formula,
            ),
            Caption(
                "Epoch <<epoch>>: the log-likelihood rose by <<gain:2>>; the best possible is <<bound:.2>>."
                + how,
                formula,
                "accepted",
            ),
            Caption(
                "Epoch <<epoch>>: the log-likelihood fell by <<gain:2>>; the best possible is <<bound:.2>>."
                + how,
                formula,
                "rejected",
            ),
        ],
        caption=np.r_[0, 1 + (np.diff(run.curve("log_likelihood")) < 0)],
        slots={
            "epoch": PerStep(run.curve("epoch")),
            "minus_F": PerStep(-run.curve("free_energy")),
            "log_z": PerStep([point.log_z.value for point in points]),
            "ll": PerStep(run.curve("log_likelihood")),
            "gain": PerStep(np.abs(np.diff(run.curve("log_likelihood")))),
            "se": PerStep(run.curve("standard_error")),
            "bound": run.upper_bound,
        },
        grid="weights particles likelihood likelihood / weights particles error energy",
        widths=(1.35, 0.8, 1.05, 1.05),
        heights=(1.25, 1),
        phone_grid="weights weights particles / likelihood likelihood likelihood / error error error / "
        "energy energy energy",
        step_name="checkpoint",
    )


def training_notes(s: Any, run: mc.RBMTraining) -> list[Note]:
    if run.warning:
        calm = Button(
            "Use the default training", {"n_epochs": None, "rate": 0.1, "decay": True, "momentum": 0.5}
        )
        return [Note(run.warning, "warning", calm if s.rate > 0.1 or not s.decay else None)]
    gain = run.checkpoints[-1].log_likelihood - run.baseline
    if run.model.is_tractable:
        how = f"This is exact: Z sums over all {2 ** min(run.model.W.shape):,} states of the smaller layer."
    else:
        how = f"This is an estimate: an exact answer needs a layer of at most {MAX_EXACT_UNITS} units."
    return [Note(f"Its log-likelihood is {gain:+.2f} nats against independent units. {how}", "good")]


def training_table(s: Any, run: mc.RBMTraining) -> pd.DataFrame:
    return pd.DataFrame({name: run.curve(name) for name in CURVES}).dropna(axis=1)


def comparison_scene(s: Any, runs: dict[str, mc.RBMTraining]) -> Scene:
    first = next(iter(runs.values()))
    at, epochs = np.arange(len(first.checkpoints)), Axis("epoch", (0, first.recipe.n_epochs))
    scores = np.array([run.curve("log_likelihood") for run in runs.values()])
    likelihood, error = _yardsticks(first, scores.max()), []
    for method, run in runs.items():
        style = {
            "color": _COLORS[method],
            "name": run.recipe.label,
            "dash": "dot" if method == "exact" else "solid",  # dashes are kept for exact answers
        }
        likelihood += curve(run.checkpoints, "log_likelihood", at, **style)
        error += curve(run.checkpoints, "reconstruction_error", at, **style | {"name": ""})
    labels = [run.recipe.label for run in runs.values()]
    formula = [
        rf"\text{{{label}: }} <<{method}:.3>> \quad" for method, label in zip(runs, labels, strict=True)
    ]
    return Scene(
        [
            Panel("likelihood", likelihood, epochs, Axis("nats per training row"), _likelihood_title(first)),
            Panel("error", error, epochs, Axis("mean squared error", log=True), "Reconstruction error"),
        ],
        n_steps=len(at) - 1,
        captions=[
            Caption("Every method starts from the same weights.", formula),
            *(
                Caption(f"Epoch <<epoch>>: {label} has the highest log-likelihood.", formula, _COLORS[m])
                for m, label in zip(runs, labels, strict=True)
            ),
        ],
        caption=np.r_[0, 1 + scores.argmax(axis=0)[1:]],
        slots={"epoch": PerStep(first.curve("epoch"))} | dict(zip(runs, map(PerStep, scores), strict=True)),
        widths=(1.7, 1),
        step_name="checkpoint",
    )


def comparison_notes(s: Any, runs: dict[str, mc.RBMTraining]) -> list[Note]:
    notes = [Note(f"{run.recipe.label}: {run.warning}", "warning") for run in runs.values() if run.warning]
    if not notes:
        notes.append(Note("No method went astray. A small gap between two may change with the seed.", "good"))
    if "exact" not in runs and "exact" in (s.methods or ["exact"]):
        offer = Button("Compare with 8 hidden units", {"n_hidden": 8}) if s.n_hidden > 8 else None
        text = "The exact gradient is left out: it would sum over too many states in every update."
        notes.append(
            Note(f"{text} Use fewer hidden units, or choose to wait under More settings.", "info", offer)
        )
    return notes


def comparison_table(s: Any, runs: dict[str, mc.RBMTraining]) -> pd.DataFrame:
    tables = {run.recipe.label: training_table(s, run) for run in runs.values()}
    return pd.concat(tables, names=["method"]).reset_index(level=0)
