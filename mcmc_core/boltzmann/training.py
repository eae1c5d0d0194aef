"""Training an RBM by stochastic gradient ascent on its log-likelihood."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core import checks
from mcmc_core.arrays import Floats, Ints
from mcmc_core.boltzmann import units
from mcmc_core.boltzmann.annealing import AnnealedEstimate, log_odds
from mcmc_core.boltzmann.checkpoints import Checkpoint, checkpoint_updates, fit_of, log_partition_estimate
from mcmc_core.boltzmann.layers import with_on_unit
from mcmc_core.boltzmann.learner import Learner, LearningStep
from mcmc_core.boltzmann.likelihood import best_log_likelihood, independent_log_likelihood
from mcmc_core.boltzmann.rbm import MAX_HIDDEN, MAX_VISIBLE, RBM
from mcmc_core.boltzmann.recipe import Recipe, make_recipe
from mcmc_core.boltzmann.updates import Stretch
from mcmc_core.errors import InputError
from mcmc_core.randomness import Seed, streams

N_PARTICLES_SHOWN = 16
WATCHED = (0.0, 0.02, 0.1, 0.5)  # the shares of training after which an update is recorded in full

Progress = Callable[[float, tuple[Checkpoint, ...]], object]

_INITIAL_SD = 0.01
_WORK_BETWEEN_REPORTS = 5e9  # about a tenth of a second
_NOTABLE = 0.05  # a difference in log-likelihood worth a warning, as a share of it


@dataclass(frozen=True, eq=False)
class RBMTraining:
    """A trained model, and the record of how it came about."""

    model: RBM
    recipe: Recipe
    rows: Floats
    held_out: Floats | None
    checkpoints: tuple[Checkpoint, ...]
    steps: tuple[LearningStep, ...]

    def curve(self, name: str) -> Floats:
        """One of a ``Checkpoint``'s numbers, such as ``"log_likelihood"``, at each checkpoint."""
        return np.array([getattr(point, checks.one_of("name", name, CURVES)) for point in self.checkpoints])

    @property
    def upper_bound(self) -> float:
        """The highest mean log-likelihood that any model could give the training rows."""
        return best_log_likelihood(self.rows)

    @property
    def baseline(self) -> float:
        """The mean log-likelihood of the training rows under independent units."""
        return independent_log_likelihood(self.rows)

    @property
    def held_out_baseline(self) -> float:
        return math.nan if self.held_out is None else independent_log_likelihood(self.rows, self.held_out)

    @property
    def warning(self) -> str:
        """What went wrong and what to try, or nothing."""
        if not self.checkpoints:
            return ""
        last = self.checkpoints[-1]
        if isinstance(last.log_z, AnnealedEstimate) and not last.log_z.is_reliable:
            return (
                f"The likelihood is probably overestimated: annealing rests on about {last.log_z.ess:.0f} "
                "of its chains. Lower the rate, or use few enough hidden units to be exact."
            )
        now, margin = last.log_likelihood, _NOTABLE * max(1, -last.log_likelihood) + 2 * last.standard_error
        best = max(self.checkpoints, key=lambda point: point.log_likelihood - 2 * point.standard_error)
        if now < best.log_likelihood - 2 * best.standard_error - margin:
            return (
                f"Training made the model worse: the log-likelihood fell from {best.log_likelihood:.2f} "
                f"at epoch {best.epoch:,.0f} to {now:.2f}. Lower the rate, let it decay, or raise k."
            )
        if now < self.baseline + 0.01 and self.upper_bound > self.baseline + margin:
            return "The model is no better than independent units. Train for longer, or change the rate."
        if self.held_out is not None:
            peak = self.curve("held_out_log_likelihood").max()
            if last.held_out_log_likelihood < peak - margin:
                return (
                    f"The model is overfitting: on held-out rows the log-likelihood fell from {peak:.2f} to "
                    f"{last.held_out_log_likelihood:.2f}. Use fewer epochs or hidden units, or weight decay."
                )
        return ""


CURVES = (
    "update",
    "epoch",
    "rate",
    "k",
    "log_likelihood",
    "held_out_log_likelihood",
    "standard_error",
    "reconstruction_error",
    "free_energy",
    "held_out_free_energy",
    "particle_free_energy",
)


def train_rbm(
    rows: ArrayLike,
    n_hidden: int = 16,
    *,
    held_out: ArrayLike | None = None,
    n_checkpoints: int | None = None,
    progress: Progress | None = None,
    rng: Seed = None,
    **settings: Any,
) -> RBMTraining:
    """Train an RBM on ``rows`` of 0 and 1.

    ``settings`` are those of ``make_recipe``: ``method`` (``"cd"``, ``"growing"``, ``"pcd"`` or ``"exact"``),
    ``k``, ``n_epochs``, ``batch_size``, ``n_chains``, ``rate``, ``decay``, ``momentum`` and ``weight_decay``.
    ``progress(share_done, checkpoints_so_far)`` is called as training goes, and may raise to stop it.
    Measuring does not disturb training: any ``n_checkpoints``, even 0, gives the same model.
    """
    data = units.binary_rows("rows", rows)
    n_visible = checks.count("The number of columns", data.shape[1], high=MAX_VISIBLE)
    n_hidden = checks.count("n_hidden", n_hidden, high=MAX_HIDDEN)
    unseen = None if held_out is None else units.binary_rows("held_out", held_out, n_visible)
    checks.function("progress", progress, optional=True)
    recipe = make_recipe(len(data), n_visible, n_hidden, **settings)
    n_rows = len(data) + (0 if unseen is None else len(unseen))
    measured = checkpoint_updates(n_checkpoints, recipe.n_updates, n_rows, (n_visible, n_hidden))
    training_rng, measuring_rng = streams(rng, 2)
    about = _about(rows)
    checkpoints: list[Checkpoint] = []
    steps: list[LearningStep] = []

    def report() -> None:
        if progress is not None and (checkpoints or not measured):
            progress(done / recipe.n_updates, tuple(checkpoints))

    for done, learner in learn(data, n_hidden, recipe, training_rng, measured, steps):
        if done in measured:
            model, particles = RBM(*learner.parameters(), **about), learner.particles(N_PARTICLES_SHOWN)
            free_energy, error = fit_of(model, data, report)
            checkpoints.append(
                Checkpoint(
                    update=done,
                    epoch=done / recipe.n_batches,
                    rate=recipe.rate_at(max(done - 1, 0)),
                    k=recipe.k_at(max(done - 1, 0)),
                    model=model,
                    particles=particles,
                    log_z=log_partition_estimate(
                        model, data, done == recipe.n_updates, measuring_rng, report
                    ),
                    free_energy=free_energy,
                    held_out_free_energy=math.nan if unseen is None else fit_of(model, unseen, report)[0],
                    particle_free_energy=float(model.free_energy(learner.v[:, :-1]).mean()),
                    reconstruction_error=error,
                )
            )
        report()
    model = checkpoints[-1].model if checkpoints else RBM(*learner.parameters(), **about)
    return RBMTraining(model, recipe, data, unseen, tuple(checkpoints), tuple(steps))


def learn(
    data: Floats,
    n_hidden: int,
    recipe: Recipe,
    rng: np.random.Generator,
    pauses: set[int],
    steps: list[LearningStep] | None = None,
) -> Iterator[tuple[int, Learner]]:
    """The training loop. It yields the count of updates done at ``pauses``, now and then, and at the end.

    ``data`` may hold probabilities, as for the upper layers of a deep belief network.
    """
    n_rows, n_visible = data.shape
    rows = with_on_unit(data)
    n_particles = recipe.n_chains if recipe.method in ("pcd", "exact") else n_rows // recipe.n_batches
    # Starting the visible biases at the data's log-odds spares the weights that job (Hinton 2010).
    W, b, c = rng.normal(0, _INITIAL_SD, (n_visible, n_hidden)), log_odds(data), np.zeros(n_hidden)
    learner = Learner(W, b, c, rows[np.resize(rng.permutation(n_rows), n_particles)].round(), recipe, rng)
    batches = _batches(n_rows, recipe.n_batches, rng)
    watched = set() if steps is None else {int(share * recipe.n_updates) for share in WATCHED}
    n_reports = math.ceil(recipe.work(n_rows, n_visible, n_hidden) / _WORK_BETWEEN_REPORTS)
    reports = {recipe.n_updates * (i + 1) // n_reports for i in range(n_reports)}

    done = 0
    for pause in sorted(pauses | reports | watched | {update + 1 for update in watched}):
        if pause > done:
            stretch = _stretch(recipe, range(done, pause), batches)
            if done in watched and steps is not None:
                steps.append(learner.recorded_update(rows, stretch, done))
            else:
                learner.update(rows, stretch)
            _check_weights(learner, done := pause)
        yield done, learner


def _stretch(recipe: Recipe, updates: range, batches: Iterator[Ints]) -> Stretch:
    chosen = list(islice(batches, len(updates)))
    ks, rates = (np.array([at(update) for update in updates]) for at in (recipe.k_at, recipe.rate_at))
    return Stretch(np.concatenate(chosen), np.cumsum([0, *map(len, chosen)]), ks, rates)


def _check_weights(learner: Learner, done: int) -> None:
    if not np.abs(learner.theta).max() <= units.MAX_WEIGHT:
        raise InputError(
            f"Training diverged: by epoch {math.ceil(done / learner.recipe.n_batches):,} a weight had passed "
            f"±{units.MAX_WEIGHT:,g}. Lower the rate, the momentum or the weight decay."
        )


def _batches(n_rows: int, n_batches: int, rng: np.random.Generator) -> Iterator[Ints]:
    """Row numbers, epoch after epoch. Near-equal batches keep a small last one from jolting the weights."""
    ends = [n_rows * i // n_batches for i in range(n_batches + 1)]
    order = np.arange(n_rows)
    while True:
        if n_batches > 1:
            order = rng.permutation(n_rows)
        for i in range(n_batches):
            yield order[ends[i] : ends[i + 1]]


def _about(rows: ArrayLike) -> dict[str, Any]:
    """The column names and picture shape that a ``BinaryTable`` or a DataFrame brings along."""
    if hasattr(rows, "columns"):
        return {"names": list(rows.columns)}
    return {"names": getattr(rows, "names", None), "image_shape": getattr(rows, "image_shape", None)}
