"""Reading a Bayesian network in the Bayesian Interchange Format (BIF).

A row of a table is found by its parents' states, never by its position. A ``table`` statement lists a whole
table, with the node's own state changing slowest and the last parent fastest. ``default`` fills in the
rows that are not listed.
"""

import math
import re
import reprlib
import zlib

import numpy as np

from mcmc_core import checks
from mcmc_core.arrays import Floats
from mcmc_core.categorical import distinct_names
from mcmc_core.errors import InputError
from mcmc_core.networks.network import (
    MAX_NETWORK_ENTRIES,
    MAX_NODE_STATES,
    MAX_NODES,
    MAX_PARENTS,
    BayesNet,
    Node,
    suggestion,
    too_many_nodes,
)
from mcmc_core.readers.bif_syntax import Block, Statement, blocks, split_names, unquoted
from mcmc_core.readers.files import Source, decode, load_bytes

MAX_BIF_BYTES = 6_000_000

States = dict[str, dict[str, int]]  # node: state: its number

_TYPE = re.compile(r"type\s++discrete\s*+(?:\[\s*+(\d{1,9})\s*+\])?\s*+\{(.*)\}", re.IGNORECASE | re.DOTALL)
_ROW = re.compile(r"(?:(table|default)\b|\((.*)\))(.*)", re.IGNORECASE | re.DOTALL)
_NUMBER = re.compile(r"[+-]?(?:\d++\.?\d*+|\.\d++)(?:[eE][+-]?\d++)?")


def read_bif(source: Source) -> BayesNet:
    """The network in a ``.bif`` or ``.bif.gz`` file, given as a path or as bytes."""
    states: States = {}
    tables: list[Block] = []
    for block in blocks(_text(source)):
        if block.keyword == "variable":
            name = unquoted(block.head.text)
            if name in states:
                raise block.head.error(f"the variable {reprlib.repr(name)} is declared twice. Remove one.")
            states[name] = _states(block)
        elif block.keyword == "probability":
            tables.append(block)
        if max(len(states), len(tables)) > MAX_NODES:
            raise too_many_nodes()
    if not states:
        raise InputError(
            "This is not a BIF file: it declares no variable. "
            "A BIF file has blocks such as 'variable rain { type discrete [ 2 ] { yes, no }; }'."
        )
    distinct_names("The nodes", states)

    families = [_family(block.head, states) for block in tables]
    n_entries = sum(math.prod(len(states[name]) for name in family) for family in families)
    checks.count("The number of table entries", n_entries, 0, MAX_NETWORK_ENTRIES)
    nodes = {}
    for block, (name, *parents) in zip(tables, families, strict=True):
        if name in nodes:
            raise block.head.error(f"{name!r} has a second table. Remove one of them.")
        nodes[name] = Node(name, list(states[name]), parents, _table(block, name, parents, states))
    for name in states:
        if name not in nodes:
            raise InputError(f"The BIF file has no table for {name!r}. Add a 'probability' block for it.")
    return BayesNet(nodes[name] for name in states)


def _text(source: Source) -> str:
    data = load_bytes(source, MAX_BIF_BYTES)
    if data.startswith(b"\x1f\x8b"):  # the bnlearn repository gzips its networks
        try:
            data = zlib.decompressobj(wbits=31).decompress(data, MAX_BIF_BYTES + 1)
        except zlib.error:
            raise InputError(
                "The compressed file is damaged. Download it again, or unpack it first."
            ) from None
    text = decode(load_bytes(data, MAX_BIF_BYTES), "Save the network as a plain .bif file.")
    if text.lstrip().startswith("<"):
        raise InputError("This file is XML (perhaps XMLBIF), not BIF. Save the network as plain .bif.")
    return text


def _states(block: Block) -> dict[str, int]:
    name = reprlib.repr(unquoted(block.head.text))
    match = _TYPE.fullmatch(block.body[0].text) if len(block.body) == 1 else None
    if match is None:
        raise block.head.error(f"{name} needs exactly one line such as 'type discrete [ 2 ] {{ yes, no }};'.")
    checks.count(f"The number of states of {name}", match[2].count(",") + 1, high=MAX_NODE_STATES)
    expected = int(match[1]) if match[1] else None
    names = split_names(match[2], expected)
    if not names or expected not in (None, len(names)):
        raise block.body[0].error(
            f"{name} lists {len(names)} state(s), but should have {expected or 'some'}."
        )
    return {state: number for number, state in enumerate(distinct_names(f"The states of {name}", names))}


def _family(head: Statement, states: States) -> list[str]:
    """The node, and then its parents."""
    if not (head.text.startswith("(") and head.text.endswith(")")):
        raise head.error("'probability' must name its nodes in brackets, as in '( rain | cloudy )'.")
    parts = [part for part in head.text[1:-1].split("|", 1) if part.strip()]
    family = [name for part in parts for name in split_names(part, 1 if unquoted(part) in states else None)]
    if not 1 <= len(family) <= MAX_PARENTS + 1:
        raise head.error(f"'probability' must name a node and at most {MAX_PARENTS} parents.")
    for name in family:
        if name not in states:
            raise head.error(
                f"no variable {reprlib.repr(name)} is declared. {suggestion(name, list(states))}"
            )
    return family


def _table(block: Block, name: str, parents: list[str], states: States) -> Floats:
    shape = [len(states[node]) for node in (*parents, name)]
    table, missing = np.empty(shape), np.ones(shape[:-1], dtype=bool)
    default = None
    for statement in block.body:
        match = _ROW.fullmatch(statement.text)
        if match is None:
            raise statement.error(
                f"expected 'table', 'default' or states in brackets, not {reprlib.repr(statement.text)}."
            )
        kind = (match[1] or "row").lower()
        values = _numbers(statement, match[3], table.size if kind == "table" else shape[-1], name)
        if kind == "default":
            if default is not None:
                raise statement.error(f"the table of {name!r} has a second 'default'. Remove one of them.")
            default = values
            continue
        row = () if kind == "table" else _row_index(statement, match[2], parents, states)
        if not (missing[row] if row else missing.all()):
            raise statement.error(f"this row of the table of {name!r} was given before. Remove one of them.")
        table[row] = values if row else np.reshape(values, (shape[-1], -1)).T.reshape(shape)
        missing[row] = False

    if default is not None:
        table[missing] = default
    elif missing.any():
        index = np.unravel_index(missing.argmax(), missing.shape)
        given = ", ".join(
            f"{parent} = {list(states[parent])[i]}" for parent, i in zip(parents, index, strict=True)
        )
        raise block.head.error(
            f"the table of {name!r} has no {f'row for {given}' if given else 'numbers'}. Add that."
        )
    return table


def _row_index(statement: Statement, text: str, parents: list[str], states: States) -> tuple[int, ...]:
    labels = split_names(text, len(parents))
    if len(labels) != len(parents):
        raise statement.error(
            f"this row names {len(labels)} state(s) for {len(parents)} parent(s). "
            "Give one for each, and end every row with ';'."
        )
    for parent, label in zip(parents, labels, strict=True):
        if label not in states[parent]:
            hint = suggestion(label, list(states[parent]))
            raise statement.error(f"{parent!r} has no state {reprlib.repr(label)}. {hint}")
    return tuple(states[parent][label] for parent, label in zip(parents, labels, strict=True))


def _numbers(statement: Statement, text: str, expected: int, name: str) -> list[float]:
    words = text.replace(",", " ").split()
    for word in words:
        if not _NUMBER.fullmatch(word):
            raise statement.error(f"{reprlib.repr(word)} is not a probability. Write a number such as 0.25.")
    if len(words) != expected:
        raise statement.error(
            f"the table of {name!r} needs {expected:,} number(s) here, not {len(words):,}. "
            "Write decimals with a point, and end every row with ';'."
        )
    return [float(word) for word in words]
