"""The runs of the Boltzmann machine page, and the numbers that they report."""

from typing import Any

import numpy as np

import mcmc_core as mc
from mcmc_core.boltzmann.units import numbers_of
from mcmc_ui.scenes.rbm.runs import chosen_table, origin
from mcmc_ui.scenes.rbm.uses import marks

# A row for each unit: its weights, then its bias.
NETWORKS = {
    "teams": [[0, 2, -1.5, 0, 0], [2, 0, 0, -1, -0.5], [-1.5, 0, 0, 2.5, -0.5], [0, -1, 2.5, 0, -0.5]],
    "pair": [[0, 4, -2], [4, 0, -2]],
    "rivals": [[0, -3, -3, 3], [-3, 0, -3, 3], [-3, -3, 0, 3]],
}
N_COOLED = 200  # chains


def weight_table(s: Any) -> np.ndarray:
    if s.weights:
        if any(len(row) != len(s.weights) + 1 for row in s.weights):
            raise mc.InputError(
                "Each row needs a weight for every unit, then a bias. Choose a network again."
            )
        return np.array(s.weights)
    if s.network in NETWORKS:
        return np.array(NETWORKS[s.network], dtype=float)
    W = np.triu(
        np.random.default_rng(s.n_units).normal(0, 3.5 / np.sqrt(s.n_units), (s.n_units,) * 2), 1
    ).round(1)
    return (
        np.column_stack([W + W.T, -(W + W.T).sum(axis=1) / 2]).round(1) + 0.0
    )  # on and off about equally often


def clamps(text: str, n_units: int) -> dict[int, int]:
    return {
        i: int(mark) for i, mark in enumerate(marks(text or "?" * n_units, n_units, "10?")) if mark != "?"
    }


def sample(s: Any) -> list[mc.BoltzmannRun]:
    """The correct run, and then the mistaken one if it is asked for."""
    table = weight_table(s)
    machine = mc.BoltzmannMachine(table[:, :-1], table[:, -1])
    clamped = clamps(s.clamps, machine.n_units)
    return [
        mc.boltzmann_gibbs(
            machine, s.n_sweeps, temperature=s.temperature, clamped=clamped, synchronous=wrong, rng=s.seed
        )
        for wrong in (False, True)[: 1 + s.synchronous]
    ]


def sampling_diagnoses(run: mc.BoltzmannRun) -> list[mc.Diagnosis]:
    lowest = int(numbers_of(run.machine.ground_states(run.clamped))[0])
    return [run.diagnose_state(lowest), *run.diagnoses()]


def sampling_numbers(s: Any, runs: list[mc.BoltzmannRun]) -> dict[str, mc.Comparison]:
    numbers = {}
    for run, key, label in zip(runs, ("", "wrong_"), ("", ", all at once"), strict=False):
        likeliest, *others = sampling_diagnoses(run)
        numbers[f"{key}likeliest"] = likeliest.comparison(
            likeliest.name + (label or ", a likeliest state"), percent=True
        )
        if others[0].name == "the mean energy":
            numbers[f"{key}energy"] = others[0].comparison(f"Mean energy{label}")
        numbers[f"{key}distance"] = mc.Comparison(
            f"Distance from exact{label}",
            run.distance(),
            percent=True,
            help="The share of probability that is misplaced",
        )
    return numbers


def stored_patterns(s: Any) -> np.ndarray:
    return (marks(s.patterns, 24, "10") == "1").reshape(2, 12) if s.patterns else mc.letter_patterns().rows


def cool(s: Any) -> mc.BoltzmannRun:
    machine = mc.BoltzmannMachine.storing(stored_patterns(s))
    return mc.boltzmann_gibbs(
        machine,
        s.n_cooling,
        temperature=s.hot,
        cool_to=s.cold,
        clamped=clamps(s.cue, 12),
        n_chains=N_COOLED,
        rng=s.seed,
    )


def recall_numbers(s: Any, run: mc.BoltzmannRun) -> dict[str, mc.Comparison]:
    machine, lowest = run.machine, run.machine.ground_states(run.clamped)
    exact = float(machine.distribution_after(run.temperatures, run.clamped)[numbers_of(lowest)].sum())
    return {
        "recalled": mc.Comparison(
            "Chains that end at the lowest energy", run.ground_state_share(), exact, percent=True
        ),
        "energy": mc.Comparison(
            "The first chain's last energy",
            float(run.energies[0, -1]),
            float(machine.energy(lowest[0])),
            "lowest",
        ),
        "n_lowest": mc.Comparison(
            "States of lowest energy", len(lowest), help="Among those that fit the cue"
        ),
    }


def learning_table(s: Any) -> mc.BinaryTable:
    if s.data in ("xor", "bars"):
        return mc.xor_table() if s.data == "xor" else mc.bars_and_stripes(3)
    return chosen_table(*origin(s))


def learn(s: Any, progress: Any = None) -> Any:
    sampled = s.statistics == "sampled"
    return mc.train_boltzmann(
        learning_table(s),
        s.n_hidden,
        n_epochs=s.n_epochs,
        rate=s.rate,
        sampled=sampled,
        progress=progress,
        rng=s.seed,
    )


def learning_numbers(s: Any, run: Any) -> dict[str, mc.Comparison]:
    return {
        "log_likelihood": mc.Comparison(
            "Log-likelihood",
            float(run.log_likelihood[-1]),
            run.upper_bound,
            "best possible",
            help="Exact, in nats per row",
        ),
        "baseline": mc.Comparison("Independent units", run.baseline, help="The log-likelihood to beat"),
        "gap": mc.Comparison(
            "Largest gap in the statistics",
            float(run.largest_gap[-1]),
            float(run.largest_gap[0]),
            "at the start",
        ),
    }
