"""What the views of the finite chains share: their controls, and a click that sets the start."""

from typing import Any

import mcmc_core as mc
from mcmc_ui.scenes.markov_chains import editing
from mcmc_ui.scenes.markov_chains.picture import Graph
from mcmc_ui.topic import Pointer

CHAIN_CONTROLS = ("chain", "weights", "proposal", "matrix", "file")
MATRIX: dict[str, Any] = {
    "below": ("cells", editing.UNDO),
    "more": editing.BUTTONS,
    "preview": editing.show_large_matrix,
    "remedy": editing.repair,
}


def start_at(chain: mc.MarkovChain, click: Pointer) -> dict[str, str]:
    state = Graph.of(chain).state_at(click.x, click.y)
    return {} if state is None else {"start": str(state + 1)}
