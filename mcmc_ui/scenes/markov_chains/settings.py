"""The settings of the page on finite Markov chains."""

from dataclasses import dataclass
from typing import Any

from mcmc_core.finite.walk import MAX_WALKERS
from mcmc_core.readers.grid import TABLE_SUFFIXES
from mcmc_ui.scenes.markov_chains.editing import MAX_EDITED_STATES, editable
from mcmc_ui.scenes.markov_chains.runs import written_matrix
from mcmc_ui.settings import Settings, Upload, choice, rows, slider, text, upload

CHAINS = {
    "lecture": "Two states, A and E",
    "random-walk": "Random walk",
    "periodic": "Periodic",
    "reducible": "Reducible",
    "bottleneck": "Bottleneck",
    "cycle": "One-way cycle",
    "metropolis": "Build a Metropolis chain",
    "pasted": "Type or paste a matrix",
    "file": "Upload a matrix",
}
PROPOSALS = {"neighbours": "A neighbour on a line", "ring": "A neighbour on a ring", "any": "Any state"}
AFRESH = ("cells", "start")


def _starts(s: Any) -> dict[str, str]:
    states = {str(number): f"In {row[0]}" for number, row in enumerate(written_matrix(s), 1)}
    return states | {
        "uniform": "Anywhere, with equal chances",
        "stationary": "In the stationary distribution",
    }


@dataclass(frozen=True)
class ChainSettings(Settings):
    chain: str = choice(
        "lecture",
        CHAINS,
        "Chain",
        "Its matrix stands under the picture, where you can edit it.",
        resets=AFRESH,
    )
    weights: str = text(
        "A: 1, B: 2, C: 4, D: 2, E: 1",
        "Weights",
        "How likely each state should be, up to a constant. Names are optional: 1, 2, 4 works too.",
        max_chars=3_000,
        when=lambda s: s.chain == "metropolis",
        resets=AFRESH,
    )
    proposal: str = choice(
        "neighbours",
        PROPOSALS,
        "Propose",
        "Where the walker thinks of going. It goes with probability min(1, new weight / old weight).",
        when=lambda s: s.chain == "metropolis",
        resets=("cells",),
    )
    matrix: str = text(
        ",sun,cloud,rain\nsun,0.7,0.2,0.1\ncloud,1/3,1/3,1/3\nrain,0.2,0.4,0.4",
        "Matrix",
        "One row for each state that the walker moves from. Fractions and state names are welcome.",
        max_chars=6_000,
        lines=4,
        when=lambda s: s.chain == "pasted",
        resets=AFRESH,
    )
    file: Upload | None = upload(
        "Your matrix",
        "A table with one row and one column for each state, with or without their names.",
        TABLE_SUFFIXES,
        when=lambda s: s.chain == "file",
        resets=AFRESH,
    )
    cells: tuple[tuple[str, ...], ...] = rows(
        "Transition matrix P",
        "text",
        MAX_EDITED_STATES,
        (2, MAX_EDITED_STATES + 1),
        help="Double-click an entry or a name to change it. Each row must sum to 1; "
        "fractions such as 1/3 work.",
        show=editable,
    )
    start: str = choice("1", _starts, "Start", "Where walkers begin. A click on a state sets it too.")
    n_steps: int = slider(1_000, 10, 100_000, "Steps", "How many moves the walker makes.", log=True)
    n_moves: int = slider(20, 1, 1_000, "Steps", "How many times the matrix is applied.", log=True)
    n_walkers: int = slider(200, 10, MAX_WALKERS, "Walkers", "Each moves on its own.", log=True)
