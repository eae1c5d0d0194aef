"""Small chains that each show one thing."""

from mcmc_core import checks
from mcmc_core.finite.chain import MarkovChain

CHAIN_PRESETS: dict[str, tuple[str, list[list[float]]]] = {
    "lecture": ("AE", [[0.6, 0.4], [0.7, 0.3]]),
    # A step left or right with equal chances; a step into a wall stays put.
    "random-walk": (
        "ABCDE",
        [
            [0.5, 0.5, 0, 0, 0],
            [0.5, 0, 0.5, 0, 0],
            [0, 0.5, 0, 0.5, 0],
            [0, 0, 0.5, 0, 0.5],
            [0, 0, 0, 0.5, 0.5],
        ],
    ),
    # Round a square: A and C on even steps, B and D on odd ones.
    "periodic": ("ABCD", [[0, 0.5, 0, 0.5], [0.5, 0, 0.5, 0], [0, 0.5, 0, 0.5], [0.5, 0, 0.5, 0]]),
    # From A a walker falls into {B, C} or into {D, E}, and stays there.
    "reducible": (
        "ABCDE",
        [
            [0.5, 0.3, 0, 0, 0.2],
            [0, 0.5, 0.5, 0, 0],
            [0, 0.25, 0.75, 0, 0],
            [0, 0, 0, 0.2, 0.8],
            [0, 0, 0, 0.8, 0.2],
        ],
    ),
    # Two triangles, joined only by a rare move between C and D.
    "bottleneck": (
        "ABCDEF",
        [
            [0.2, 0.4, 0.4, 0, 0, 0],
            [0.4, 0.2, 0.4, 0, 0, 0],
            [0.4, 0.4, 0.19, 0.01, 0, 0],
            [0, 0, 0.01, 0.19, 0.4, 0.4],
            [0, 0, 0, 0.4, 0.2, 0.4],
            [0, 0, 0, 0.4, 0.4, 0.2],
        ],
    ),
    # Uniform in the long run, though probability keeps flowing round one way.
    "cycle": ("ABC", [[0.1, 0.8, 0.1], [0.1, 0.1, 0.8], [0.8, 0.1, 0.1]]),
}


def preset_chain(name: str) -> MarkovChain:
    """One of ``CHAIN_PRESETS``."""
    states, P = CHAIN_PRESETS[checks.one_of("name", name, CHAIN_PRESETS)]
    return MarkovChain(P, list(states))
