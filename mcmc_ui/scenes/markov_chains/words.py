"""What kind of chain it is, in words and in a table."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

import mcmc_core as mc
from mcmc_core.comparison import significant
from mcmc_ui.topic import Note

MAX_LISTED = 8  # states or classes in a sentence; the table holds them all


def chain_notes(s: Any, chain: mc.MarkovChain) -> list[Note]:
    notes = [Note(" ".join([_reach(chain), _rhythm(chain), _balance(chain), _stationary(chain)]))]
    if chain.rounded_rows:
        rows = _some(f"{name} (sum {total:.6g})" for name, total in chain.rounded_rows.items())
        first = next(iter(chain.rounded_rows))
        now = _some(significant(p, 4) for p in chain.P[chain.states.index(first)])
        notes.append(
            Note(
                f"Rows off by rounding were scaled to sum to 1: {rows}. Row {first} is now {now}.", "warning"
            )
        )
    if s.chain == "metropolis" and not s.cells:
        notes.append(
            Note(
                "Metropolis built this matrix from the ratios of your weights, "
                "and π is the weights over their sum."
            )
            if len(chain.closed_classes) == 1
            else Note(
                "A weight of 0 walls off the states beyond it. Propose any state to cross it.", "warning"
            )
        )
    return notes


def _some(texts: Iterable[str]) -> str:
    listed = list(texts)
    return ", ".join(listed[:MAX_LISTED]) + ", …" * (len(listed) > MAX_LISTED)


def _names(chain: mc.MarkovChain, states: Iterable[int]) -> str:
    return _some(chain.states[state] for state in states)


def _reach(chain: mc.MarkovChain) -> str:
    if chain.is_irreducible:
        return "This chain is irreducible: every state can reach every other."
    classes = _some(f"{{{_names(chain, members)}}}" for members in chain.closed_classes)
    which = "any of " if len(chain.closed_classes) > 1 else ""
    transient = f", and leaves {_names(chain, chain.transient_states)} for good" * bool(
        len(chain.transient_states)
    )
    return f"This chain is reducible: a walker never gets out of {which}{classes}{transient}."


def _rhythm(chain: mc.MarkovChain) -> str:
    if not chain.is_periodic:
        return "It is aperiodic: returns to a state keep no fixed rhythm."
    period = max(chain.periods)
    where = (
        ""
        if chain.is_irreducible
        else f" in {{{_names(chain, chain.closed_classes[chain.periods.index(period)])}}}"
    )
    return f"It is periodic: a walker{where} can return to its state only after a multiple of {period} steps."


def _balance(chain: mc.MarkovChain) -> str:
    if chain.is_reversible:
        return "It is reversible: in the long run each move is as common as its opposite."
    a, b = (chain.states[state] for state in chain.unbalanced_pairs[0])
    return f"It is not reversible: in the long run the flows from {a} to {b} and back differ."


def _stationary(chain: mc.MarkovChain) -> str:
    rows = [
        f"({_some(significant(p, 4) for p in pi)})" for pi in chain.stationary_distributions[: MAX_LISTED + 1]
    ]
    if len(rows) == 1:
        return f"Its one stationary distribution is π = {rows[0]}."
    return f"Its stationary distributions are {_some(rows)} and every mixture of these."


def state_table(chain: mc.MarkovChain, columns: Mapping[str, Any]) -> pd.DataFrame:
    """A row for each state: the view's own columns, and every stationary distribution."""
    several = len(chain.closed_classes) > 1
    stationary = {
        "stationary π" + f" {number}" * several: pi
        for number, pi in enumerate(chain.stationary_distributions, 1)
    }
    return pd.DataFrame({"state": chain.states, **columns, **stationary})


def show_all_states(chain: mc.MarkovChain, columns: Mapping[str, Any]) -> None:
    """The table, where the sentences and cards cannot hold everything."""
    if len(chain.states) > MAX_LISTED or len(chain.closed_classes) > 1:
        st.dataframe(state_table(chain, columns), hide_index=True)


def estimate_columns(label: str, estimates: list[mc.Estimate], exact: np.ndarray) -> dict[str, Any]:
    return {
        label: [estimate.value for estimate in estimates],
        "standard error": [estimate.standard_error for estimate in estimates],
        "exact": exact,
    }
