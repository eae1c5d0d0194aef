"""The training runs of the RBM page, and the numbers that they report."""

from typing import Any

import numpy as np

import mcmc_core as mc
from mcmc_core.boltzmann.recipe import make_recipe
from mcmc_ui.cache import cached
from mcmc_ui.scenes.table_preview import uploaded_table

ENOUGH_TO_HOLD_OUT = 50  # rows
QUICK_WORK = 1.2e11  # two seconds or so


def origin(s: Any) -> tuple[Any, ...]:
    """The settings that decide the rows."""
    return s.data, s.file, s.threshold, s.header, s.decimal


@cached
def chosen_table(data: str, file: Any, threshold: float | None, header: str, decimal: str) -> mc.BinaryTable:
    if data != "upload":
        return {"movies": mc.movie_table, "digits": mc.binary_digits, "bars": mc.bars_and_stripes}[data]()
    if file is None:
        raise mc.InputError(
            "Upload a table of 0/1, yes/no or true/false in the sidebar, or choose other data."
        )
    table = uploaded_table(file, header, decimal)
    return mc.to_binary_table(table, threshold="mean" if threshold is None else threshold)


def split_rows(table: mc.BinaryTable) -> tuple[mc.BinaryTable, mc.BinaryTable | None]:
    """The rows to train on, and those held out."""
    return table.split() if len(table) >= ENOUGH_TO_HOLD_OUT else (table, None)


def recipe(s: Any) -> dict[str, Any]:
    names = ("k", "n_epochs", "batch_size", "n_chains", "rate", "decay", "momentum", "weight_decay")
    return {name: getattr(s, name) for name in names}


@cached
def fit(*rows_from: Any, progress: Any = None, **settings: Any) -> mc.RBMTraining:
    rows, held_out = split_rows(chosen_table(*rows_from))
    return mc.train_rbm(rows, held_out=held_out, progress=progress, **settings)


def train(s: Any, progress: Any = None) -> mc.RBMTraining:
    return fit(*origin(s), progress=progress, n_hidden=s.n_hidden, method=s.method, rng=s.seed, **recipe(s))


def likelihood(label: str, run: mc.RBMTraining, held_out: bool = False) -> mc.Comparison:
    """A run's last log-likelihood, beside its yardstick."""
    last = run.checkpoints[-1]
    value = last.held_out_log_likelihood if held_out else last.log_likelihood
    yardstick = (
        (run.held_out_baseline, "independent units") if held_out else (run.upper_bound, "best possible")
    )
    if run.model.is_tractable:
        return mc.Comparison(label, value, *yardstick, help="Exact, in nats per row")
    estimate = mc.Estimate(value, last.standard_error)
    return mc.Comparison(label, estimate, *yardstick, help="An estimate, by annealed importance sampling")


def training_numbers(s: Any, run: mc.RBMTraining) -> dict[str, mc.Comparison]:
    peak = run.checkpoints[int(run.curve("log_likelihood").argmax())]
    numbers = {"log_likelihood": likelihood("Log-likelihood", run)}
    if run.held_out is not None:
        numbers["held_out"] = likelihood("On held-out rows", run, held_out=True)
    return numbers | {
        "baseline": mc.Comparison("Independent units", run.baseline, help="The log-likelihood to beat"),
        "peak": mc.Comparison("Peak log-likelihood", peak.log_likelihood, help=f"At epoch {peak.epoch:,.0f}"),
        "error": mc.Comparison(
            "Reconstruction error",
            run.checkpoints[-1].reconstruction_error,
            peak.reconstruction_error,
            "at that peak",
        ),
    }


def watched_step(s: Any, run: mc.RBMTraining) -> Any:
    wanted = run.recipe.n_updates * int(s.moment) / 100
    return min(run.steps, key=lambda step: abs(step.update - wanted))


def step_numbers(s: Any, run: mc.RBMTraining) -> dict[str, mc.Comparison]:
    step = watched_step(s, run)
    i, j = step.largest_change
    exact = float(step.exact_negative[i, j]) if step.model.is_tractable else "too large to sum"
    return {
        "positive": mc.Comparison(
            "Positive statistic", float(step.positive[i, j]), help="For the marked weight"
        ),
        "negative": mc.Comparison("Negative statistic", float(step.negative[i, j]), exact, "the model's own"),
        "change": mc.Comparison("Change in the weight", float(step.change[i, j])),
        "agreement": mc.Comparison(
            "Agreement with the exact gradient",
            step.agreement if step.model.is_tractable else np.nan,
            missing="unknown",
            help="The cosine of the angle between them: 1 is perfect",
        ),
    }


def compare(s: Any, progress: Any = None) -> dict[str, mc.RBMTraining]:
    methods = list(s.methods or ("cd", "growing", "pcd", "exact"))
    if "exact" in methods and len(methods) > 1 and not (s.patient or exact_is_quick(s)):
        methods.remove("exact")
    for method in methods:  # refuse one that is too long before any of the others is trained
        make_recipe(*sizes_of(s), method=method, **recipe(s))
    runs: dict[str, mc.RBMTraining] = {}

    def report(share: float, checkpoints: Any) -> None:
        if progress:
            progress((len(runs) + share) / len(methods), checkpoints)

    for method in methods:
        runs[method] = fit(
            *origin(s), progress=report, n_hidden=s.n_hidden, method=method, rng=s.seed, **recipe(s)
        )
    return runs


def sizes_of(s: Any) -> tuple[int, int, int]:
    n_rows, n_visible = split_rows(chosen_table(*origin(s)))[0].rows.shape
    return n_rows, n_visible, s.n_hidden


def exact_is_quick(s: Any) -> bool:
    sizes = sizes_of(s)
    try:
        return make_recipe(*sizes, method="exact", **recipe(s)).work(*sizes) < QUICK_WORK
    except mc.InputError:  # it is past the library's limit
        return False


def comparison_numbers(s: Any, runs: dict[str, mc.RBMTraining]) -> dict[str, mc.Comparison]:
    numbers = {method: likelihood(run.recipe.label, run) for method, run in runs.items()}
    for method, run in runs.items():
        if run.held_out is not None:
            numbers[f"{method}_held_out"] = likelihood(f"{run.recipe.label}, held out", run, held_out=True)
    return numbers
