"""Three classic networks, written from their published probabilities."""

from mcmc_core import checks
from mcmc_core.networks.network import BayesNet, Node

# For each node: its parents, and P(yes) for the parents' states (yes, yes), (yes, no), (no, yes), (no, no).
NETWORK_PRESETS: dict[str, dict[str, tuple[list[str], list[float]]]] = {
    # Russell and Norvig, Artificial Intelligence: A Modern Approach.
    "sprinkler": {
        "cloudy": ([], [0.5]),
        "sprinkler": (["cloudy"], [0.1, 0.5]),
        "rain": (["cloudy"], [0.8, 0.2]),
        "wet grass": (["sprinkler", "rain"], [0.99, 0.9, 0.9, 0]),
    },
    # Pearl's example, with Russell and Norvig's numbers.
    "burglary": {
        "burglary": ([], [0.001]),
        "earthquake": ([], [0.002]),
        "alarm": (["burglary", "earthquake"], [0.95, 0.94, 0.29, 0.001]),
        "John calls": (["alarm"], [0.9, 0.05]),
        "Mary calls": (["alarm"], [0.7, 0.01]),
    },
    # Lauritzen and Spiegelhalter (1988).
    "asia": {
        "asia": ([], [0.01]),
        "smoke": ([], [0.5]),
        "tub": (["asia"], [0.05, 0.01]),
        "lung": (["smoke"], [0.1, 0.01]),
        "bronc": (["smoke"], [0.6, 0.3]),
        "either": (["tub", "lung"], [1, 1, 1, 0]),
        "xray": (["either"], [0.98, 0.05]),
        "dysp": (["either", "bronc"], [0.9, 0.7, 0.8, 0.1]),
    },
}


def preset_network(name: str) -> BayesNet:
    """One of ``NETWORK_PRESETS``. Every node has the states "yes" and "no"."""
    nodes = NETWORK_PRESETS[checks.one_of("name", name, NETWORK_PRESETS)]
    return BayesNet(
        Node(node, ("yes", "no"), parents, [[p, round(1 - p, 12)] for p in p_yes])
        for node, (parents, p_yes) in nodes.items()
    )
