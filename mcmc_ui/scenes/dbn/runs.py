"""The runs of the deep belief network page, and the numbers that they report."""

from typing import Any

import numpy as np

import mcmc_core as mc
from mcmc_core.boltzmann.units import share
from mcmc_ui.cache import cached
from mcmc_ui.scenes.rbm.uses import marks

N_DREAMS = 50


def digit_tables() -> tuple[Any, Any]:
    """The digits to train on, and those held out."""
    return mc.binary_digits().split()


@cached
def fit_stack(layers: tuple[int, ...], n_epochs: int, rate: float, seed: int, progress: Any = None) -> Any:
    rows, _ = digit_tables()
    return mc.train_dbn(rows, rows.labels, layers, n_epochs=n_epochs, rate=rate, progress=progress, rng=seed)


def stack(s: Any, progress: Any = None) -> Any:
    layers = (s.n_lower,) * (int(s.n_layers) - 1) + (s.n_top,)
    return fit_stack(layers, s.n_epochs, s.rate, s.seed, progress=progress)


def accuracy(model: mc.DBN) -> mc.Comparison:
    _, held_out = digit_tables()
    found = model.accuracy(held_out, held_out.labels)
    return mc.Comparison("Held-out digits read correctly", found, 0.1, "by guessing", percent=True)


def stack_numbers(s: Any, run: Any) -> dict[str, mc.Comparison]:
    numbers = {"accuracy": accuracy(run.model)}
    for layer in range(len(run.model.rbms)):
        first, *_, last = (
            snapshot.reconstruction_error for snapshot in run.snapshots if snapshot.layer == layer
        )
        numbers[f"error{layer + 1}"] = mc.Comparison(
            f"Reconstruction error, RBM {layer + 1}", last, first, "untrained"
        )
    return numbers


def chosen_digit(s: Any) -> np.ndarray:
    return marks(s.drawing, 64, "10") == "1" if s.drawing else digit_tables()[1].rows[s.example - 1] == 1


def travel(s: Any, progress: Any = None) -> tuple[mc.DBN, Any]:
    model = stack(s, progress).model
    return model, model.round_trip(chosen_digit(s), rng=s.seed)


def trip_numbers(s: Any, run: tuple[mc.DBN, Any]) -> dict[str, mc.Comparison]:
    model, trip = run
    written = None if s.drawing else int(digit_tables()[1].labels[s.example - 1])
    return {
        "label": mc.Comparison("The network reads", int(trip.p_labels[0].argmax()), written, "written as"),
        "confidence": mc.Comparison("Its probability", float(trip.p_labels[0].max()), percent=True),
        "changed": mc.Comparison("Pixels that come back changed", int(trip.n_changed[0]), 64, "out of"),
        "accuracy": accuracy(model),
    }


def asked_for(s: Any) -> np.ndarray | None:
    """Each chain's label, or None if the label units are free."""
    if s.digit == "free":
        return None
    return np.arange(N_DREAMS) % 10 if s.digit == "each" else np.full(N_DREAMS, int(s.digit))


def generate(s: Any, progress: Any = None) -> tuple[mc.DBN, Any]:
    model = stack(s, progress).model
    return model, model.generate(asked_for(s), s.n_steps, n_chains=N_DREAMS, rng=s.seed)


def generation_numbers(s: Any, run: tuple[mc.DBN, Any]) -> dict[str, mc.Comparison]:
    model, dream = run
    rows, _ = digit_tables()
    nearest, distances = dream.nearest(rows, rows.labels)
    meant = dream.label_units[:, -1].argmax(axis=1)
    return {
        "recognised": mc.Comparison(
            "Dreams that look like their label",
            share(nearest == meant),
            0.1,
            "by chance",
            percent=True,
            help="Judged by the nearest real digit",
        ),
        "copies": mc.Comparison("Exact copies of a training digit", share(distances == 0), percent=True),
        "distance": mc.Comparison(
            "Pixels from the nearest real digit", float(distances.mean()), help="On average, out of 64"
        ),
        "accuracy": accuracy(model),
    }
