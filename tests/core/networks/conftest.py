import itertools

import numpy as np
import pytest

import mcmc_core as mc

ALARM_EVIDENCE = {"BP": "LOW", "HRBP": "HIGH", "SAO2": "LOW"}


@pytest.fixture(scope="session")
def alarm(shared_data):
    return mc.read_bif(shared_data / "alarm.bif"), ALARM_EVIDENCE


@pytest.fixture(scope="session")
def random_network():
    """Builds a network and some possible evidence. ``zeros`` and a small ``sharpness`` make it hard."""

    def build(seed, n_nodes=6, zeros=0.0, sharpness=1.0, n_observed=2, max_parents=3):
        rng = np.random.default_rng(seed)
        sizes = rng.integers(2, 4, n_nodes)
        nodes, state = [], []
        for i, size in enumerate(sizes):
            parents = rng.permutation(i)[: rng.integers(max_parents + 1)]
            table = rng.gamma(sharpness, size=(*sizes[parents], size)) + 1e-9
            table[(rng.random(table.shape) < zeros) & (table < table.max(axis=-1, keepdims=True))] = 0
            table /= table.sum(axis=-1, keepdims=True)
            row = table[tuple(state[parent] for parent in parents)]
            state.append(rng.choice(np.flatnonzero(row > 1e-3)))
            nodes.append(mc.Node(f"n{i}", [f"s{k}" for k in range(size)], [f"n{j}" for j in parents], table))
        evidence = {f"n{i}": f"s{state[i]}" for i in rng.permutation(n_nodes)[:n_observed]}
        return mc.BayesNet(nodes[i] for i in rng.permutation(n_nodes)), evidence

    return build


@pytest.fixture(scope="session")
def enumerate_joint():
    """P(x, evidence) for every x, one product at a time."""

    def joint(net, evidence):
        observed = net.observe(evidence)
        p = np.zeros(net.sizes)
        for x in itertools.product(*map(range, net.sizes)):
            if all(x[i] == state for i, state in observed.items()):
                p[x] = np.prod(
                    [net.tables[i][(*(x[j] for j in net.parents[i]), x[i])] for i in range(len(x))]
                )
        return p

    return joint


@pytest.fixture(scope="session")
def grid_network():
    """A square grid in which each node has the nodes above it and to its left as parents."""

    def build(side, p_yes=(0.7, 0.5, 0.3)):
        nodes = []
        for row, column in itertools.product(range(side), repeat=2):
            parents = [f"{r},{c}" for r, c in ((row - 1, column), (row, column - 1)) if min(r, c) >= 0]
            p = {0: [0.5], 1: p_yes[::2], 2: [p_yes[0], p_yes[1], p_yes[1], p_yes[2]]}[len(parents)]
            nodes.append(mc.Node(f"{row},{column}", ["yes", "no"], parents, [[q, 1 - q] for q in p]))
        return mc.BayesNet(nodes)

    return build
