"""What each view of the finite chains computes, and the numbers that it reports."""

import math
from typing import Any

import numpy as np

import mcmc_core as mc
from mcmc_core.categorical import probability_text
from mcmc_core.finite.chain import Evolution, total_variation
from mcmc_core.finite.walk import Walk
from mcmc_core.readers.matrix import parse_cells, read_matrix_cells
from mcmc_ui.cache import cached

N_CARDS = 8  # states whose numbers stand under the player; a table holds the rest
N_WALKERS_COMPARED = 4  # the first is shown, and the diagnostics compare it with the others


def written_matrix(s: Any) -> list[list[str]]:
    """The matrix as text, each row after its state's name. It may not be a valid one."""
    if s.cells:
        return [list(row) for row in s.cells]
    if s.chain == "pasted":
        return read_cells(s.matrix.encode())
    if s.chain == "file":
        if s.file is None:
            raise mc.InputError("Upload a table with one row and one column for each state.")
        return read_cells(s.file.read_bytes())
    if s.chain == "metropolis":
        return metropolis_cells(s.weights, s.proposal)
    return cells_of(mc.preset_chain(s.chain))


@cached
def read_cells(data: bytes) -> list[list[str]]:
    return read_matrix_cells(data)


@cached
def metropolis_cells(typed: str, proposal: str) -> list[list[str]]:
    weights, names = mc.read_weights(typed)
    return cells_of(mc.metropolis_chain(weights, proposal, names))


def cells_of(chain: mc.MarkovChain) -> list[list[str]]:
    return [[name, *map(probability_text, row)] for name, row in zip(chain.states, chain.P, strict=True)]


@cached
def chain_of(cells: tuple[tuple[str, ...], ...]) -> mc.MarkovChain:
    return mc.MarkovChain(*parse_cells(cells))


def build_chain(s: Any) -> mc.MarkovChain:
    return chain_of(tuple(map(tuple, written_matrix(s))))


def first_distribution(s: Any, chain: mc.MarkovChain) -> np.ndarray:
    n = len(chain.states)
    if s.start == "uniform":
        return np.full(n, 1 / n)
    if s.start == "stationary":
        return chain.long_run(np.full(n, 1 / n))
    if s.start not in map(str, range(1, n + 1)):
        raise mc.InputError(f"The start must be one of the chain's {n} states. Choose another.")
    return chain.start_distribution(int(s.start) - 1)


def walk(s: Any) -> Walk:
    chain = build_chain(s)
    return chain.simulate(s.n_steps, first_distribution(s, chain), N_WALKERS_COMPARED, rng=s.seed)


def walk_numbers(s: Any, run: Walk) -> dict[str, mc.Comparison]:
    shares = zip(run.chain.states[:N_CARDS], run.visit_frequencies, run.long_run, strict=False)
    return {
        f"share_{number}": mc.Comparison(f"Share of time in {name}", estimate, exact)
        for number, (name, estimate, exact) in enumerate(shares, 1)
    }


def crowd(s: Any) -> tuple[Walk, Evolution]:
    chain = build_chain(s)
    start = first_distribution(s, chain)
    return chain.simulate(s.n_moves, start, s.n_walkers, rng=s.seed), chain.evolve(s.n_moves, start)


def crowd_numbers(s: Any, run: tuple[Walk, Evolution]) -> dict[str, mc.Comparison]:
    walkers, evolution = run
    pi_t = evolution.distributions[-1]
    shares = zip(walkers.chain.states[:N_CARDS], walkers.crowd_estimates(pi_t), pi_t, strict=False)
    numbers = {
        f"share_{number}": mc.Comparison(f"Share of the crowd in {name}", estimate, exact)
        for number, (name, estimate, exact) in enumerate(shares, 1)
    }
    return {**numbers, "distance": last_distance(evolution)}


def last_distance(evolution: Evolution) -> mc.Comparison:
    distance = round(float(evolution.distance[-1]), 12)
    return mc.Comparison("Distance from πₜ to π", distance, help="0 if they agree, 1 if they never overlap")


def evolve(s: Any) -> tuple[mc.MarkovChain, Evolution]:
    chain = build_chain(s)
    return chain, chain.evolve(s.n_moves, first_distribution(s, chain))


def evolution_numbers(s: Any, run: tuple[mc.MarkovChain, Evolution]) -> dict[str, mc.Comparison]:
    chain, evolution = run
    steps = evolution.steps_to_within(0.01)
    return {
        "distance": last_distance(evolution),
        "rate": mc.Comparison(
            "Shrinks each step by a factor",
            evolution.measured_rate,
            chain.second_eigenvalue,
            exact_label="|λ₂|",
            missing="already there",
        ),
        "steps": mc.Comparison(
            "Steps to come within 0.01", math.nan if steps is None else steps, missing=f"over {s.n_moves:,}"
        ),
    }


def balance_numbers(s: Any, chain: mc.MarkovChain) -> dict[str, mc.Comparison]:
    flows = chain.flows()
    return {
        "pair_gap": mc.Comparison(
            "Largest gap within a pair",
            round(float(np.abs(flows - flows.T).max()), 15) * (not chain.is_reversible),
            help="0 means detailed balance",
        ),
        "state_gap": mc.Comparison(
            "Gap between all flows in and out",
            round(float(total_variation(flows.sum(axis=0), flows.sum(axis=1))), 10),
            help="0 means that π is stationary",
        ),
    }
