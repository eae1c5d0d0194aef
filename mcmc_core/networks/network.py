"""A Bayesian network: a graph without cycles, and a table P(x_i | parents) at each node.

    P(x) = product over i of P(x_i | parents(x_i))

Given its Markov blanket (parents, children, and the children's other parents), a node is independent of
all the others.
"""

import difflib
import graphlib
import itertools
import math
import reprlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core import checks
from mcmc_core.arrays import Floats
from mcmc_core.categorical import distinct_names, log_of, normalise_rows
from mcmc_core.errors import InputError
from mcmc_core.lazy import cached_property
from mcmc_core.networks import elimination
from mcmc_core.networks.factors import Factor

MAX_NODES = 2_000
MAX_NODE_STATES = 255  # a state fits in one byte
MAX_PARENTS = 20
MAX_NETWORK_ENTRIES = 1_000_000  # in all the tables together

Evidence: TypeAlias = Mapping[str, str]  # node: the state that it was seen in
Observed: TypeAlias = dict[int, int]  # the same, by number
Marginals: TypeAlias = dict[str, dict[str, float]]  # node: state: probability


@dataclass(frozen=True, eq=False)
class Node:
    """A variable and its table, which has one row for each combination of the parents' states.

    The last parent changes fastest from row to row. One axis for each parent does as well.
    """

    name: str
    states: Sequence[str]
    parents: Sequence[str]
    table: ArrayLike


class BayesNet:
    """The nodes, checked and numbered so that parents come before their children.

    ``names``, ``states``, ``sizes``, ``parents``, ``children`` and ``tables`` are indexed by that number. A
    table has the shape (parent, ..., parent, node). ``rounded_rows`` describes the rows that were off by
    rounding and have been normalised.
    """

    def __init__(self, nodes: Iterable[Node]) -> None:
        self.nodes = _parents_first(nodes)
        self.names = tuple(node.name for node in self.nodes)
        self._numbers = {name: i for i, name in enumerate(self.names)}
        self.states = tuple(tuple(node.states) for node in self.nodes)
        self.sizes = tuple(len(states) for states in self.states)
        self.parents = tuple(tuple(self._numbers[name] for name in node.parents) for node in self.nodes)
        self.children: list[list[int]] = [[] for _ in self.nodes]
        for child, parents in enumerate(self.parents):
            for parent in parents:
                self.children[parent].append(child)
        n_entries = sum(math.prod(self._shape(i)) for i in range(len(self)))
        checks.count("The number of table entries", n_entries, high=MAX_NETWORK_ENTRIES)
        self.rounded_rows: list[str] = []
        self.tables = tuple(self._checked_table(i) for i in range(len(self)))

    def __len__(self) -> int:
        return len(self.nodes)

    def __repr__(self) -> str:
        return f"BayesNet(names={reprlib.repr(self.names)})"

    def number(self, name: str) -> int:
        """The number of the node with this name."""
        if not isinstance(name, str) or name not in self._numbers:
            raise InputError(f"The network has no node {reprlib.repr(name)}. {suggestion(name, self.names)}")
        return self._numbers[name]

    def observe(self, evidence: Evidence | None) -> Observed:
        """The evidence by number. A node with only one state is as good as observed."""
        if not isinstance(evidence, Mapping | None):
            raise InputError("evidence must map nodes to states, as in {'xray': 'yes'}.")
        observed = {i: 0 for i, size in enumerate(self.sizes) if size == 1}
        for name, state in (evidence or {}).items():
            states = self.states[self.number(name)]
            if str(state) not in states:
                raise InputError(
                    f"Node {name!r} has no state {reprlib.repr(state)}. {suggestion(state, states)}"
                )
            observed[self.number(name)] = states.index(str(state))
        return observed

    def family(self, i: int) -> tuple[int, ...]:
        """The nodes along the axes of node i's table."""
        return (*self.parents[i], i)

    def tables_that_mention(self, block: Iterable[int]) -> list[int]:
        """The block's nodes and their children: the only tables that its conditional depends on."""
        return sorted({j for i in block for j in (i, *self.children[i])})

    def blanket(self, block: Sequence[int]) -> list[int]:
        """The Markov blanket of a set of nodes."""
        return sorted({k for j in self.tables_that_mention(block) for k in self.family(j)} - set(block))

    def markov_blanket(self, name: str) -> list[str]:
        """The node's parents, its children, and their other parents."""
        return [self.names[i] for i in self.blanket([self.number(name)])]

    def factors(self, observed: Observed) -> list[Factor]:
        """Each node's table in logarithms, cut down to the entries that agree with the evidence."""
        return [factor.given(observed) for factor in self._factors]

    def exact(self, evidence: Evidence | None = None) -> Marginals:
        """P(node = state | evidence) for every node and state, by variable elimination."""
        observed = self.observe(evidence)
        posterior = elimination.marginals(self.factors(observed), self.sizes)
        if posterior is None:
            raise self.impossible(observed)
        return self.label(posterior, observed)

    def evidence_probability(self, evidence: Evidence | None) -> float:
        """P(evidence), which is also the share of its samples that rejection keeps."""
        return math.exp(elimination.log_total(self.factors(self.observe(evidence)), self.sizes))

    def with_tables(self, tables: Mapping[str, ArrayLike]) -> "BayesNet":
        """A copy of the network with some nodes' tables replaced."""
        if not isinstance(tables, Mapping):
            raise InputError("tables must map nodes to their new tables, as in {'rain': [0.2, 0.8]}.")
        changed = {self.number(name): table for name, table in tables.items()}
        return BayesNet(replace(node, table=changed.get(i, node.table)) for i, node in enumerate(self.nodes))

    def label(self, marginals: Mapping[int, Floats], observed: Observed) -> Marginals:
        """The unobserved nodes' marginals under their names, with certainty for the observed ones."""
        named = {}
        for i, states in enumerate(self.states):
            row = np.arange(len(states)) == observed[i] if i in observed else marginals[i]
            named[self.names[i]] = dict(zip(states, map(float, row), strict=True))
        return named

    def describe(self, assignment: Mapping[int, int]) -> str:
        """Nodes and their states in words: "rain = yes, sprinkler = no"."""
        return ", ".join(f"{self.names[i]} = {self.states[i][state]}" for i, state in assignment.items())

    def row_condition(self, i: int, row: int) -> str:
        """The parents' states in one row of node i's table, in words."""
        states = np.unravel_index(row, self._shape(i)[:-1])
        return self.describe(dict(zip(self.parents[i], map(int, states), strict=True)))

    def impossible(self, observed: Observed) -> InputError:
        """The refusal of evidence that has probability 0."""
        seen = self.describe({i: state for i, state in observed.items() if self.sizes[i] > 1})
        return InputError(
            f"This evidence is impossible: the tables give probability 0 to {seen}. "
            "Change or remove some of it."
        )

    @cached_property
    def _factors(self) -> list[Factor]:
        return [Factor(self.family(i), log_of(table)) for i, table in enumerate(self.tables)]

    def _shape(self, i: int) -> tuple[int, ...]:
        return tuple(self.sizes[j] for j in self.family(i))

    def _checked_table(self, i: int) -> Floats:
        name, shape = self.names[i], self._shape(i)
        table = checks.finite_array(f"The table of {name!r}", self.nodes[i].table, most=MAX_NETWORK_ENTRIES)
        n_rows = math.prod(shape[:-1])
        if table.shape not in (shape, (n_rows, shape[-1])):
            raise InputError(
                f"The table of {name!r} needs {n_rows} row(s) of {shape[-1]} probabilities, "
                f"but its shape is {table.shape}."
            )

        def name_row(row: int) -> str:
            return f"The table of {name!r}" + (
                f", in the row for {self.row_condition(i, row)}," * (n_rows > 1)
            )

        rows, rounded = normalise_rows(table.reshape(n_rows, -1), name_row)
        self.rounded_rows += [f"{name_row(row)} summed to {total:.6g}." for row, total in rounded.items()]
        rows.flags.writeable = False
        return rows.reshape(shape)


def suggestion(wrong: object, options: Sequence[str]) -> str:
    """A sentence that offers the nearest of the names, or else lists some."""
    folded = {option.casefold(): option for option in options}
    for nearest in difflib.get_close_matches(str(wrong)[:100].casefold(), folded, n=1):
        return f"Did you mean {folded[nearest]!r}?"
    return f"Choose from {', '.join(map(repr, options[:12]))}{', ...' if len(options) > 12 else '.'}"


def too_many_nodes() -> InputError:
    return InputError(f"The network has over {MAX_NODES:,} nodes. Choose a smaller one.")


def _parents_first(nodes: Iterable[Node]) -> tuple[Node, ...]:
    """The nodes with their names checked, each after its parents."""
    given = list(itertools.islice(nodes, MAX_NODES + 1)) if np.iterable(nodes) else []
    if not given or not all(isinstance(node, Node) for node in given):
        raise InputError("A network needs a list of at least one Node(name, states, parents, table).")
    if len(given) > MAX_NODES:
        raise too_many_nodes()
    names = distinct_names("The nodes", [node.name for node in given])
    by_name = {}
    for name, node in zip(names, given, strict=True):
        states = distinct_names(f"The states of {name!r}", node.states)
        parents = distinct_names(f"The parents of {name!r}", node.parents)
        checks.count(f"The number of states of {name!r}", len(states), high=MAX_NODE_STATES)
        checks.count(f"The number of parents of {name!r}", len(parents), 0, MAX_PARENTS)
        by_name[name] = Node(name, states, parents, node.table)

    sorter = graphlib.TopologicalSorter(dict.fromkeys(names, ()))
    for node in by_name.values():
        for parent in node.parents:
            if parent not in by_name:
                raise InputError(
                    f"{node.name!r} has the unknown parent {parent!r}. {suggestion(parent, names)}"
                )
        sorter.add(node.name, *node.parents)
    try:
        order = list(sorter.static_order())
    except graphlib.CycleError as error:
        raise InputError(
            f"The arrows form a cycle: {' → '.join(error.args[1])}. "
            "A Bayesian network has none, so remove one of these arrows."
        ) from None
    position = {name: i for i, name in enumerate(names)}
    in_order = all(position[parent] < position[name] for name in names for parent in by_name[name].parents)
    return tuple(by_name[name] for name in (names if in_order else order))
