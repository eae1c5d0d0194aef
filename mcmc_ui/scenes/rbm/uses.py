"""The runs that use a trained RBM, and the numbers that they report."""

from typing import Any, NamedTuple

import numpy as np

import mcmc_core as mc
from mcmc_core.boltzmann.units import entropy
from mcmc_ui.scenes.rbm.runs import chosen_table, fit, origin, recipe, split_rows

N_CHAINS = 16
N_REPORTED = 6  # units


class Use(NamedTuple):
    model: mc.RBM
    rows: Any  # what it was trained on; None for a model from a file
    example: Any  # one row to begin from, or None
    result: Any = None


def chosen_model(s: Any, progress: Any = None) -> Use:
    if s.source == "lecture":
        return Use(mc.lecture_movie_rbm(), mc.movie_table().rows, mc.movie_table().rows[0])
    if s.source == "file":
        if s.model_file is None:
            raise mc.InputError("Upload a saved model in the sidebar, or choose another model.")
        model = mc.load_rbm(s.model_file.read_bytes())
        is_digits = model.image_shape == (8, 8)
        return Use(model, None, mc.binary_digits().split()[1].rows[s.example - 1] if is_digits else None)
    settings = {"n_hidden": s.n_hidden, "method": s.method, "n_checkpoints": 0, "rng": s.seed, **recipe(s)}
    model = fit(*origin(s), progress=progress, **settings).model
    rows, held_out = split_rows(chosen_table(*origin(s)))
    examples = (held_out or rows).rows
    return Use(model, rows.rows, examples[(s.example - 1) % len(examples)])


def unit_name(model: mc.RBM, i: int) -> str:
    return model.names[i] if model.names and not model.image_shape else f"unit {i + 1}"


def marks(text: str, n_units: int, allowed: str) -> np.ndarray:
    if len(text) != n_units or set(text) - set(allowed):
        raise mc.InputError(f"The marks do not fit this model: it needs {n_units} of {allowed}. Clear them.")
    return np.array(list(text))


def known_units(s: Any, use: Use) -> np.ndarray:
    """For each visible unit "1" or "0" if it is clamped, and "?" if it is to be sampled."""
    n = use.model.n_visible
    if s.known:
        return marks(s.known, n, "10?")
    if use.model.names == mc.movie_table().names:
        return np.array(list("???1??"))  # someone who likes Gladiator
    if use.example is None:
        return np.full(n, "?")
    width = (use.model.image_shape or (1, n))[1]
    erased = {
        "bottom": np.arange(n) >= n // 2,
        "left": np.arange(n) % width < width // 2,
        "scattered": np.random.default_rng(s.example).permutation(n) < n // 2,
        "all": np.full(n, True),
    }
    return np.where(erased[s.damage], "?", np.where(use.example == 1, "1", "0"))


def complete(s: Any, progress: Any = None) -> Use:
    use = chosen_model(s, progress)
    known = known_units(s, use)
    noise = np.random.default_rng(s.seed).random((N_CHAINS, len(known))) < 0.5
    start = np.where(known == "?", noise, known == "1")
    run = mc.block_gibbs_sample(
        use.model, s.n_steps, start=start, clamped=known != "?", n_chains=N_CHAINS, rng=s.seed
    )
    return use._replace(result=run)


def completion_diagnoses(s: Any, use: Use) -> dict[str, mc.Diagnosis]:
    """The free units: all of a few, and otherwise the likeliest named ones or the least certain pixels."""
    run, model = use.result, use.model
    free, p = np.flatnonzero(~run.clamped), run.running_means()[0][-1]
    if model.image_shape:
        free = free[np.argsort(np.abs(p[free] - 0.5))[:3]]
    elif len(free) > N_REPORTED:
        free = free[np.argsort(-p[free])[:N_REPORTED]]
    return {f"v{i + 1}": run.diagnose_unit(i, f"P({unit_name(model, i)} = 1)") for i in free.tolist()}


def completion_numbers(s: Any, use: Use) -> dict[str, mc.Comparison]:
    numbers = {
        key: found.comparison(found.name, percent=True) for key, found in completion_diagnoses(s, use).items()
    }
    free = ~use.result.clamped
    if use.model.image_shape and use.example is not None and not s.known:
        guess = use.result.running_means()[0][-1] > 0.5
        usual = (
            None
            if use.rows is None
            else float(np.mean((use.rows.mean(axis=0) > 0.5)[free] == use.example[free]))
        )
        right = float(np.mean(guess[free] == use.example[free]))
        numbers["right"] = mc.Comparison(
            "Erased pixels restored", right, usual, "by the average picture", percent=True
        )
    return numbers or {"free": mc.Comparison("Units left to sample", 0)}


def dream(s: Any, progress: Any = None) -> Use:
    use = chosen_model(s, progress)
    return use._replace(result=mc.block_gibbs_sample(use.model, s.n_steps, n_chains=N_CHAINS, rng=s.seed))


def dream_diagnoses(s: Any, use: Use) -> dict[str, mc.Diagnosis]:
    found = {"units_on": use.result.diagnose_units_on()}
    if use.rows is not None and use.model.n_visible <= 25:  # with more units, a dream is hardly ever a copy
        found["matches"] = use.result.diagnose_matches(use.rows)
    return found


def dream_numbers(s: Any, use: Use) -> dict[str, mc.Comparison]:
    labels = {"units_on": "Visible units on", "matches": "Dreams that are training rows"}
    found = dream_diagnoses(s, use)
    return {key: found[key].comparison(labels[key], percent=key == "matches") for key in found}


def consult(s: Any, progress: Any = None) -> Use:
    use = chosen_model(s, progress)
    if s.experts:
        on = marks(s.experts, use.model.n_hidden, "10") == "1"
    else:
        on = use.model.p_hidden(np.zeros(use.model.n_visible) if use.example is None else use.example) > 0.5
    return use._replace(result=(on, *mc.product_of_experts(use.model, on)))


def expert_numbers(s: Any, use: Use) -> dict[str, mc.Comparison]:
    on, _, products = use.result
    bits = entropy(products)
    return {
        "n_on": mc.Comparison("Experts switched on", int(on.sum()), use.model.n_hidden, "out of"),
        "bits": mc.Comparison(
            "Uncertainty left, in bits",
            float(bits[-1]),
            float(bits[0]),
            "biases alone",
            help="The entropy of P(v | h)",
        ),
    }
