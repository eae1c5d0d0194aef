"""The deep belief network: RBMs stacked one on another (Hinton, Osindero and Teh 2006).

Each RBM is trained on the hidden activities of the one below. The top RBM also sees the label, as extra
visible units. To generate, run block Gibbs in the top RBM, then sample down through the layers.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core import checks
from mcmc_core.arrays import Bools, Floats, Ints
from mcmc_core.boltzmann import units
from mcmc_core.boltzmann.block_gibbs import MAX_BLOCK_CHAINS, BlockGibbsRun, block_gibbs_sample
from mcmc_core.boltzmann.rbm import RBM
from mcmc_core.errors import InputError
from mcmc_core.estimate import Estimate
from mcmc_core.randomness import Seed, streams

MAX_CLASSES = 50
LABEL_COPIES = 4  # one unit per class would be outvoted by the layer beside it


@dataclass(frozen=True, eq=False)
class RoundTrip:
    """Rows on their way up and back down. Each entry is (row, unit), from the pixels to the top."""

    up: tuple[Floats, ...]  # the rows, then each layer's probabilities given those below
    down: tuple[Floats, ...]  # each layer's probabilities given a draw of the one above; last, the top's draw
    p_labels: Floats  # (row, class)

    @property
    def n_changed(self) -> Ints:
        """How many of each row's pixels come back with the other value as the likelier."""
        return (self.down[0].round() != self.up[0]).sum(axis=1)


@dataclass(frozen=True, eq=False)
class Generation:
    """The chains in the top RBM, and each of their states sampled down."""

    top: BlockGibbsRun
    layers: tuple[Floats, ...]  # (chain, step, unit): the pixels' probabilities, then each layer's draw
    label_units: Floats  # (chain, step, class): the share of each class's copies that are on

    @property
    def pictures(self) -> Floats:
        return self.layers[0]

    def nearest(self, rows: ArrayLike, labels: ArrayLike) -> tuple[Ints, Floats]:
        """For each chain's last picture: the nearest real row's label, and how many pixels differ."""
        real, last = units.binary_rows("rows", rows, self.pictures.shape[2]), self.pictures[:, -1]
        nearest = (real.sum(axis=1) - 2 * last @ real.T).argmin(axis=1)
        return class_numbers(labels, len(real))[nearest], np.abs(real[nearest] - last.round()).sum(axis=1)


@dataclass(frozen=True, eq=False)
class DBN:
    """The RBMs from the bottom up. The top one's visible layer ends in the label units."""

    rbms: tuple[RBM, ...]
    n_classes: int

    def up(self, rows: ArrayLike) -> RoundTrip:
        """Only the way up: ``down`` is left empty."""
        layers = [units.binary_rows("rows", rows, self.rbms[0].n_visible)]
        for rbm in self.rbms[:-1]:
            layers.append(rbm.p_hidden(layers[-1]))
        p_labels = self._p_labels(layers[-1])
        layers.append(
            self.rbms[-1].p_hidden(with_labels(layers[-1], p_labels.argmax(axis=1), self.n_classes))
        )
        return RoundTrip(tuple(layers), (), p_labels)

    def round_trip(self, rows: ArrayLike, rng: Seed = None) -> RoundTrip:
        """Pass the rows up, with the likeliest label; draw the top layer; and sample back down."""
        trip, (random,) = self.up(rows), streams(rng, 1)
        down = [units.draw(trip.up[-1], random)]
        h = down[0]
        for rbm, below in zip(self.rbms[::-1], trip.up[-2::-1], strict=True):
            down.append(rbm.p_visible(h)[:, : below.shape[1]])
            h = units.draw(down[-1], random)
        return RoundTrip(trip.up, tuple(down[::-1]), trip.p_labels)

    def accuracy(self, rows: ArrayLike, labels: ArrayLike) -> Estimate:
        """The share of rows whose likeliest label is the right one."""
        guesses = self.up(rows).p_labels.argmax(axis=1)
        return units.share(guesses == class_numbers(labels, len(guesses)))

    def generate(
        self, labels: ArrayLike | None = None, n_steps: int = 200, *, n_chains: int = 10, rng: Seed = None
    ) -> Generation:
        """Dream from noise, with the label units clamped to one class, or to one for each chain, or free."""
        start_rng, top_rng, down_rng = streams(rng, 3)
        top, n_features = self.rbms[-1], self.rbms[-2].n_hidden
        start = clamped = None
        if labels is not None:
            n_chains = checks.count("n_chains", n_chains, high=MAX_BLOCK_CHAINS)
            chosen = class_numbers(np.full(n_chains, labels) if np.isscalar(labels) else labels, n_chains)
            checks.count("A label", chosen.max(), 0, self.n_classes - 1)
            start = with_labels(start_rng.random((n_chains, n_features)) < 0.5, chosen, self.n_classes)
            clamped = np.arange(top.n_visible) >= n_features
        run = block_gibbs_sample(top, n_steps, start=start, clamped=clamped, n_chains=n_chains, rng=top_rng)
        layers: list[np.ndarray] = [run.h, run.v[..., :n_features]]
        for rbm in self.rbms[-2::-1]:
            p = units.sigmoid_in_place(rbm.b + layers[-1] @ rbm.W.T)
            layers.append(p if rbm is self.rbms[0] else units.draw(p, down_rng))
        label_units = run.v[..., n_features:].reshape(*run.v.shape[:2], LABEL_COPIES, -1).mean(axis=2)
        return Generation(run, tuple(layer.astype(np.float64) for layer in layers[::-1]), label_units)

    def _p_labels(self, features: Floats) -> Floats:
        """``P(label | features)`` in the top RBM, from the free energy with each label in turn."""
        top, n = self.rbms[-1], features.shape[1]
        codes, inputs = np.tile(np.eye(self.n_classes), LABEL_COPIES), top.c + features @ top.W[:n]
        scores = np.array(
            [code @ top.b[n:] + units.softplus(inputs + code @ top.W[n:]).sum(axis=1) for code in codes]
        )
        weights = np.exp(scores - scores.max(axis=0))
        return (weights / weights.sum(axis=0)).T


def with_labels(features: Floats | Bools, labels: Ints, n_classes: int) -> Floats:
    """The top RBM's visible layer: the features, then each row's label as one unit on among its classes."""
    return np.hstack([features, np.tile(np.eye(n_classes)[labels], LABEL_COPIES)])


def class_numbers(labels: ArrayLike, n: int) -> Ints:
    """``n`` whole numbers from 0 up."""
    values = checks.finite_array("labels", labels, ndim=1)
    if len(values) != n or values.min() < 0 or values.max() >= MAX_CLASSES or (values % 1).any():
        raise InputError(f"labels must be {n:,} whole numbers from 0 to {MAX_CLASSES - 1}.")
    return values.astype(np.int64)
