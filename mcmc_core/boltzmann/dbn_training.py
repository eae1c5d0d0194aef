"""Greedy training of a deep belief network: one RBM at a time, from the bottom up."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core import checks
from mcmc_core.arrays import Floats
from mcmc_core.boltzmann import units
from mcmc_core.boltzmann.dbn import DBN, LABEL_COPIES, class_numbers, with_labels
from mcmc_core.boltzmann.rbm import MAX_HIDDEN, MAX_VISIBLE, RBM
from mcmc_core.boltzmann.recipe import MAX_TRAINING_WORK, make_recipe
from mcmc_core.boltzmann.training import learn
from mcmc_core.errors import InputError
from mcmc_core.randomness import Seed, streams

MAX_LAYERS = 3

_N_SNAPSHOTS = 10
_N_MEASURED = 300  # the rows on which a snapshot is measured
_N_FAVOURITES = 20
# Persistent chains hardly ever change their label, so they misjudge how often each class occurs.
_DEFAULTS: dict[str, Any] = {"method": "cd", "rate": 0.5, "batch_size": 64}


@dataclass(frozen=True, eq=False)
class Snapshot:
    """One RBM of the stack in the course of its training."""

    layer: int  # from 0
    epoch: float
    reconstruction_error: float  # of its own input
    responses: Floats  # (hidden unit, pixel): the mean of the rows that excite each unit most


@dataclass(frozen=True, eq=False)
class DBNTraining:
    model: DBN
    snapshots: tuple[Snapshot, ...]


def train_dbn(
    rows: ArrayLike,
    labels: ArrayLike,
    layers: Sequence[int] = (64, 64),
    *,
    progress: Callable[[float, tuple[Snapshot, ...]], object] | None = None,
    rng: Seed = None,
    **settings: Any,
) -> DBNTraining:
    """Stack an RBM for each of the hidden ``layers``. The other arguments are as in ``train_rbm``."""
    pixels = units.binary_rows("rows", rows)
    checks.count("The number of columns", pixels.shape[1], high=MAX_VISIBLE)
    classes = class_numbers(labels, len(pixels))
    n_classes = int(classes.max()) + 1
    sizes = [
        checks.count("A layer's size", n, high=MAX_HIDDEN) for n in checks.finite_array("layers", layers, 1)
    ]
    checks.count("The number of layers", len(sizes), 2, MAX_LAYERS)
    checks.function("progress", progress, optional=True)
    widths = [pixels.shape[1], *sizes[:-2], sizes[-2] + n_classes * LABEL_COPIES]
    shapes = [(len(pixels), n_visible, n_hidden) for n_visible, n_hidden in zip(widths, sizes, strict=True)]
    recipes = [make_recipe(*shape, **_DEFAULTS | settings) for shape in shapes]
    work = sum(recipe.work(*shape) for recipe, shape in zip(recipes, shapes, strict=True))
    if work > MAX_TRAINING_WORK or len(pixels) * max(widths + sizes) > units.MAX_CELLS:
        raise InputError("Training this network would take too long. Use fewer epochs, rows or units.")

    data = pixels
    rbms: list[RBM] = []
    snapshots: list[Snapshot] = []
    for layer, (recipe, random) in enumerate(zip(recipes, streams(rng, len(sizes)), strict=True)):
        if rbms:
            data = rbms[-1].p_hidden(data)
        if layer == len(sizes) - 1:
            data = with_labels(data, classes, n_classes)
        pauses = {round(recipe.n_updates * (i / _N_SNAPSHOTS) ** 2) for i in range(_N_SNAPSHOTS + 1)}
        for done, learner in learn(data, sizes[layer], recipe, random, pauses):
            if done in pauses:
                rbm = RBM(*learner.parameters())
                snapshots.append(_snapshot(rbm, data, pixels, layer, done / recipe.n_batches))
            if progress is not None:
                progress((layer + done / recipe.n_updates) / len(sizes), tuple(snapshots))
        rbms.append(rbm)
    return DBNTraining(DBN(tuple(rbms), n_classes), tuple(snapshots))


def _snapshot(rbm: RBM, data: Floats, pixels: Floats, layer: int, epoch: float) -> Snapshot:
    inputs = rbm.W.T.astype(np.float32) @ data.T.astype(np.float32)
    n = min(_N_FAVOURITES, len(data))
    favourites = np.argpartition(inputs, -n, axis=1)[:, -n:]
    error = rbm.reconstruction_error(data[:: max(1, len(data) // _N_MEASURED)])
    return Snapshot(layer, epoch, error, reduce(np.add, (pixels[rows] for rows in favourites.T)) / n)
