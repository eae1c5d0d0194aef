"""The Diagnostics tab of every page with a chain."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import streamlit as st

import mcmc_core as mc
from mcmc_core.comparison import significant
from mcmc_ui.player import Axis, Layer, Line, Panel, Scene, bars, hline
from mcmc_ui.player.component import chart
from mcmc_ui.report import show_note
from mcmc_ui.theme import SERIES
from mcmc_ui.topic import Button, Note

MAX_CHAINS_DRAWN = len(SERIES)
_N_RANK_BINS = 20
_KINDS: dict[str, Any] = {"trusted": "good", "few": "warning"}
_HEADINGS = {
    "R-hat": "The spread of all draws over the spread within half a chain. At most 1.01 is wanted.",
    "ESS": "Effective sample size: how many independent draws these are worth, judged by their ranks.",
    "MCSE": "Monte Carlo standard error: the typical error of the estimate.",
    "Autocorrelation time": "How many draws it takes to gain one independent draw. It sets the MCSE.",
}


def verdict_note(verdict: mc.Verdict, button: Button | None = None) -> Note:
    """The verdict as a page's first note. ``button`` is offered only if the run cannot be trusted."""
    return Note(verdict.sentence, _KINDS.get(verdict.status, "bad"), None if verdict.trusted else button)


def show_diagnostics(
    diagnoses: Sequence[mc.Diagnosis],
    remedy: str = "",
    draw_name: str = "draw",
    verdict: mc.Verdict | None = None,
) -> None:
    """The verdict, every quantity's statistics, and the pictures of the one that the reader picks."""
    show_note(verdict_note(verdict or mc.judge(diagnoses, remedy)))
    config = {name: st.column_config.TextColumn(help=text) for name, text in _HEADINGS.items()}
    st.dataframe([_row(diagnosis) for diagnosis in diagnoses], column_config=config, hide_index=True)
    by_name = {diagnosis.name: diagnosis for diagnosis in diagnoses}
    chosen = diagnoses[0]
    if len(by_name) > 1:
        chosen = by_name[st.selectbox("Look at", list(by_name), key="diagnostics-quantity", width=360)]

    chart(diagnostics_scene(chosen, draw_name), "diagnostics", height=290)
    st.caption(
        "The sooner the autocorrelation falls to 0, the more each draw is worth. The running mean should "
        "settle, with the exact value inside its band. No diagnostic proves convergence."
    )
    ranks = st.expander("Rank plot", key="diagnostics-ranks", on_change="rerun")
    if ranks.open:
        with ranks:
            chart(rank_scene(chosen), "ranks", height=220)
            st.caption(
                "All draws are ranked together. If the chains have mixed, each holds an equal share of low "
                "and high ranks, and every histogram is flat. A single chain is shown as its two halves."
            )


def _row(d: mc.Diagnosis) -> dict[str, str]:
    def text(number: float, digits: int = 3) -> str:
        return (
            significant(number, digits)
            if not math.isnan(number)
            else "stuck"
            if d.status == "stuck"
            else "none"
        )

    number = d.comparison("")
    return {
        "Quantity": d.name,
        "Estimate": number.value_text,
        "Exact": number.exact_text,
        "MCSE": text(d.estimate.standard_error, 2),
        "R-hat": f"{d.rhat:.3f}" if math.isfinite(d.rhat) else text(d.rhat),
        "ESS": text(d.ess, 2),
        "Autocorrelation time": text(d.autocorrelation_time, 2),
    }


def diagnostics_scene(diagnosis: mc.Diagnosis, draw_name: str = "draw") -> Scene:
    return Scene(
        [_autocorrelation(diagnosis, draw_name), _running_mean(diagnosis, draw_name)],
        description=f"The autocorrelation and the running estimate of {diagnosis.name}.",
    )


def _autocorrelation(d: mc.Diagnosis, draw_name: str) -> Panel:
    reach = 3 * d.autocorrelation_time if math.isfinite(d.autocorrelation_time) else 0
    rho = mc.autocorrelation(d.values, int(min(max(reach, 30), max(d.values.shape[1] // 2, 1))))
    lags = np.arange(len(rho))
    mark = (
        bars(lags, rho, color="accepted") if len(rho) <= 80 else Line(lags, rho, color="accepted", fill=0.3)
    )
    return Panel(
        "autocorrelation",
        [mark, hline(0.0, color="muted", dash="solid", width=1)],
        Axis(f"lag, in {draw_name}s", (-0.6, len(rho) - 0.4)),
        Axis("correlation", (float(np.nanmin([*rho, 0])) - 0.05, 1.05)),
        title="Autocorrelation" if np.isfinite(rho).all() else "No autocorrelation: nothing moved",
    )


def _running_mean(d: mc.Diagnosis, draw_name: str) -> Panel:
    running = mc.running_mean(d.values)
    n, (low, high) = running.n_draws, running.interval
    late = n >= n[-1] / 20  # the first few draws swing too widely to set the axis
    layers: list[Layer] = []
    shown = [running.mean[late]]
    if math.isfinite(d.estimate.standard_error):
        layers.append(Line(n, high, base=low, fill=0.2, width=0, color="accepted", name="95% band"))
        shown += [low[late], high[late]]
    for means in running.by_chain[: MAX_CHAINS_DRAWN * (len(d.values) > 1)]:
        layers.append(Line(n, means, width=1, color="muted", name="each chain"))
        shown.append(means[late])
    layers.append(Line(n, running.mean, color="accepted", name="estimate"))
    if d.exact is not None and math.isfinite(d.exact):
        layers.append(hline(d.exact, name="exact"))
        shown.append(np.array([d.exact]))
    across = Axis(f"{draw_name}s kept" + " in each chain" * (len(d.values) > 1), (0, float(n[-1])))
    return Panel(
        "running", layers, across, Axis("estimate", padded(np.concatenate(shown))), title="Running mean"
    )


def rank_scene(diagnosis: mc.Diagnosis) -> Scene:
    x = diagnosis.values
    titles = [f"Chain {c + 1}" for c in range(min(len(x), MAX_CHAINS_DRAWN))]
    if len(x) == 1 and x.size > 1:
        x, titles = x[:, : x.size // 2 * 2].reshape(2, -1), ["First half", "Second half"]
    shares = mc.rank_histogram(x, _N_RANK_BINS)
    centres = (np.arange(_N_RANK_BINS) + 0.5) / _N_RANK_BINS
    panels = [
        Panel(
            f"chain{c}",
            [bars(centres, shares[c], 0.9 / _N_RANK_BINS, color=SERIES[c]), hline(1 / _N_RANK_BINS)],
            Axis("rank", (0, 1), ticks={0.1: "low", 0.9: "high"}),
            Axis("share" if c == 0 else "", (0, 1.15 * shares.max()), percent=True),
            title=title,
            phone_height=150,
        )
        for c, title in enumerate(titles)
    ]
    return Scene(panels, description=f"Each chain's ranks for {diagnosis.name}.")


def padded(values: np.ndarray, margin: float = 0.08) -> tuple[float, float]:
    """An axis range that holds the finite values, with room to spare."""
    finite = values[np.isfinite(values)]
    low, high = float(finite.min()), float(finite.max())
    room = margin * ((high - low) or abs(high) or 1.0)
    return low - room, high + room
