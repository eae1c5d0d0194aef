"""What each view computes. The exported scripts are made from this code."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

import mcmc_core as mc
from mcmc_ui.cache import cached
from mcmc_ui.scenes.mrf.reading import chosen_picture
from mcmc_ui.scenes.mrf.settings import MAX_STROKE_NUMBERS

MAX_REPLAYED_UPDATES = 110_000_000  # pixels times sweeps: the browser is sent one bit for each
ERASE, DARK_PEN, LIGHT_PEN = range(3)
MAP_BETAS = tuple(k / 5 for k in range(11))
MAP_ETAS = tuple(round(0.2 + 0.3 * k, 1) for k in range(9))
MAP_SWEEPS = 25
CURVE_BETAS = (0.1, 0.2, 0.3, 0.35, 0.4, 0.42, 0.44, 0.46, 0.48, 0.5, 0.55, 0.6, 0.7, 0.8, 0.9)
CURVE_SWEEPS = 500
TIGHT_BOUNDS = 1e-4  # bounds on a probability that are this close count as its exact value
NO_TRUTH = "clean picture unknown"


@dataclass(frozen=True, eq=False)
class Problem:
    clean: Any  # None if the picture came already noisy
    noisy: Any
    erased: Any
    model: mc.IsingMRF


def pose(s: Any) -> Problem:
    """The picture with the user's strokes on it, its noisy copy, and the posterior given that copy."""
    if sum(map(len, s.strokes)) > MAX_STROKE_NUMBERS:
        raise mc.InputError("The drawing has more strokes than a link can hold. Undo some, or clear it.")
    picture = chosen_picture(s)
    erased = np.zeros(picture.shape, dtype=bool)
    scale = max(picture.shape) / 1000
    for tool, width, *path in s.strokes:
        if (
            tool not in (ERASE, DARK_PEN, LIGHT_PEN)
            or len(path) % 2
            or not 0 <= min(path) <= max(*path, width) <= 1000
            or width <= 0
        ):
            raise mc.InputError("A stroke of the drawing is damaged. Clear the drawing.")
        points = np.reshape(path, (-1, 2)) * scale - 0.5
        under = mc.stroke_mask(picture.shape, points, max(0.71, width * scale / 2))
        erased[under] = tool == ERASE
        if tool != ERASE:
            picture[under] = 1 if tool == DARK_PEN else -1
    noisy = picture if s.already_noisy else mc.flip_pixels(picture, s.noise, rng=s.seed)
    eta = mc.matched_eta(s.noise) if s.match_eta else s.eta
    model = mc.IsingMRF(noisy, s.beta, eta, s.h, erased=erased)
    return Problem(None if s.already_noisy else picture, noisy, erased, model)


def sample(s: Any, problem: Problem, watch: tuple[int, int] | None = None) -> mc.LatticeRun:
    if (most := MAX_REPLAYED_UPDATES // problem.noisy.size) < s.n_sweeps:
        raise mc.InputError(
            f"The page can replay {most:,} sweeps of a picture this large, not {s.n_sweeps:,}. "
            "Use fewer sweeps or a smaller picture."
        )
    return problem.model.gibbs(s.n_sweeps, scan=s.scan, start=s.start, watch=watch, rng=s.seed)


def error_of(label: str, image: Any, problem: Problem, where: Any = None) -> mc.Comparison:
    if problem.clean is None:
        return mc.Comparison(label, math.nan, missing=NO_TRUTH)
    return mc.Comparison(
        label, mc.pixel_error(image, problem.clean, where), percent=True, missing="no such pixels"
    )


@dataclass(frozen=True, eq=False)
class Denoised:
    problem: Problem
    run: mc.LatticeRun
    disagreement: float  # with the vote of a second chain, started from coin tosses
    bounds: tuple[float, float]  # on the ringed pixel's exact probability of being dark


def denoise(s: Any) -> Denoised:
    problem = pose(s)
    row, column = mc.contested_pixel(problem.noisy if problem.clean is None else problem.clean)
    watch = (
        row if s.watch_row is None else s.watch_row,
        column if s.watch_column is None else s.watch_column,
    )
    height, width = problem.noisy.shape
    if watch[0] >= height or watch[1] >= width:
        raise mc.InputError(f"The ringed pixel must lie within {height} rows and {width} columns, from 0.")
    run = sample(s, problem, watch)
    second = problem.model.gibbs(s.n_sweeps, scan=s.scan, start="random", rng=s.seed + 1)
    return Denoised(
        problem, run, mc.pixel_error(run.estimate, second.estimate), problem.model.exact_bounds(watch)
    )


def denoise_numbers(s: Any, found: Denoised) -> dict[str, mc.Comparison]:
    problem, run, (low, high) = found.problem, found.run, found.bounds
    is_dark = 1.0 * (run.watched.value[run.burn_in :] > 0)
    exact = (
        (low + high) / 2
        if high - low < TIGHT_BOUNDS
        else f"{math.floor(1e3 * low) / 1e3:g} to {math.ceil(1e3 * high) / 1e3:g}"
    )
    numbers = {
        "noisy_error": error_of("Wrong at first", problem.noisy, problem),
        "sample_error": error_of("Wrong in last sample", run.image(), problem),
        "error": error_of("Wrong in the vote", run.estimate, problem),
    }
    if problem.clean is None:
        numbers = {
            "changed": mc.Comparison(
                "Pixels changed", mc.pixel_error(run.estimate, problem.noisy), percent=True
            )
        }
    return numbers | {
        "p_dark": mc.Comparison("P(ringed pixel is dark)", mc.chain_mean(is_dark), exact),
        "disagreement": mc.Comparison("Two votes differ on", found.disagreement, percent=True),
    }


def repair_numbers(s: Any, found: Denoised) -> dict[str, mc.Comparison]:
    problem, estimate = found.problem, found.run.estimate
    return {
        "erased": mc.Comparison("Pixels erased", float(problem.erased.mean()), percent=True),
        "erased_error": error_of("Wrong where erased", estimate, problem, problem.erased),
        "error": error_of("Wrong elsewhere", estimate, problem, ~problem.erased),
    }


@dataclass(frozen=True, eq=False)
class Contest:
    problem: Problem
    runs: dict[str, mc.LatticeRun]
    estimates: dict[str, Any]
    least_energy: float


METHODS = {"gibbs": "Gibbs vote", "annealing": "Annealing", "icm": "ICM", "cut": "Graph cut"}


def compare_methods(s: Any) -> Contest:
    problem = pose(s)
    gibbs = sample(s, problem)
    runs = {
        "gibbs": gibbs,
        "annealing": problem.model.anneal(s.n_sweeps, scan=s.scan, start=gibbs.image(0), rng=s.seed),
        "icm": problem.model.icm(start=gibbs.image(0)),
    }
    cut = problem.model.graph_cut()
    return Contest(
        problem, runs, {key: run.estimate for key, run in runs.items()} | {"cut": cut.estimate}, cut.energy
    )


def method_numbers(s: Any, contest: Contest) -> dict[str, mc.Comparison]:
    problem, numbers = contest.problem, {}
    for key, image in contest.estimates.items():
        if problem.clean is not None:
            numbers[f"{key}_error"] = error_of(f"{METHODS[key]}: wrong", image, problem)
    for key, image in contest.estimates.items():
        energy = problem.model.energy(image)
        numbers[f"{key}_energy"] = mc.Comparison(
            f"{METHODS[key]}: energy", energy, contest.least_energy, "least possible"
        )
    return numbers


@cached
def error_grid(noisy: bytes, clean: bytes, erased: bytes, width: int, h: float, seed: int) -> mc.ErrorMap:
    """The pictures come as bytes, which can key the cache: moving β or η then reuses the map."""
    y, x, gaps = (np.frombuffer(data, np.int8).reshape(-1, width) for data in (noisy, clean, erased))
    return mc.error_map(y, x, MAP_BETAS, MAP_ETAS, h=h, erased=gaps > 0, n_sweeps=MAP_SWEEPS, rng=seed)


def map_errors(s: Any) -> tuple[Problem, mc.ErrorMap, mc.LatticeRun]:
    problem = pose(s)
    if problem.clean is None:
        raise mc.InputError("A map of errors needs the clean picture, and yours is marked as already noisy.")
    noisy, clean, erased = (picture.tobytes() for picture in (problem.noisy, problem.clean, problem.erased))
    grid = error_grid(noisy, clean, erased, problem.noisy.shape[1], s.h, s.seed)
    return problem, grid, problem.model.gibbs(MAP_SWEEPS, rng=s.seed)


def map_numbers(s: Any, found: tuple[Problem, mc.ErrorMap, mc.LatticeRun]) -> dict[str, mc.Comparison]:
    problem, grid, run = found
    return {
        "noisy_error": error_of("Wrong at first", problem.noisy, problem),
        "error": error_of("Wrong at your β and η", run.estimate, problem),
        "least_error": mc.Comparison("Least on the map", float(grid.errors.min()), percent=True),
        "best_beta": mc.Comparison("Best β on the map", grid.best[0]),
        "best_eta": mc.Comparison(
            "Best η on the map", grid.best[1], mc.matched_eta(s.noise), "matched to the noise"
        ),
    }


@cached
def magnetisation_curve(size: int, seed: int) -> list[mc.Estimate]:
    runs = (mc.sample_ising(beta, size, CURVE_SWEEPS, rng=seed) for beta in CURVE_BETAS)
    return [mc.chain_mean(np.abs(run.magnetisation[run.burn_in + 1 :])) for run in runs]


def sample_prior(s: Any) -> mc.LatticeRun:
    return mc.sample_ising(s.coupling, s.lattice, s.prior_sweeps, start=s.prior_start, rng=s.seed)


def prior_traces(s: Any, run: mc.LatticeRun) -> tuple[Any, Any]:
    """|m| and E / (β N) after the burn-in."""
    kept = slice(run.burn_in + 1, None)
    return np.abs(run.magnetisation[kept]), run.energy[kept] / (s.coupling * run.n_pixels)


def prior_numbers(s: Any, run: mc.LatticeRun) -> dict[str, mc.Comparison]:
    m, energy = prior_traces(s, run)
    label = "infinite lattice (Onsager)"
    return {
        "magnetisation": mc.Comparison(
            "Magnetisation |m|", mc.chain_mean(m), mc.onsager_magnetisation(s.coupling), label
        ),
        "energy": mc.Comparison(
            "Energy per pixel, over β", mc.chain_mean(energy), mc.onsager_energy(s.coupling), label
        ),
        "mean": mc.Comparison(
            "Mean pixel m", mc.chain_mean(run.magnetisation[run.burn_in + 1 :]), 0.0, "by symmetry"
        ),
        "tau": mc.Comparison(
            "Autocorrelation time of |m|",
            mc.autocorrelation_time(m),
            missing="never changed",
            help="Sweeps per independent draw",
        ),
    }
