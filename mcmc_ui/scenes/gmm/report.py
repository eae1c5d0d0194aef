"""What stands under the player: the verdict, the tables, and the user's rows to take away."""

from typing import Any

import numpy as np
import streamlit as st

import mcmc_core as mc
from mcmc_core.comparison import significant
from mcmc_core.mixtures import summary
from mcmc_core.mixtures.data import MAX_COMPONENTS
from mcmc_core.mixtures.verdict import UNDECIDED, diagnoses, interval_verdict
from mcmc_ui.player import Axis, Line, Panel, Ramp, Raster, Scene, span
from mcmc_ui.player.component import chart
from mcmc_ui.report import show_note
from mcmc_ui.safe_text import csv_bytes
from mcmc_ui.scenes.chain_diagnostics import show_diagnostics, verdict_note
from mcmc_ui.scenes.gmm.runs import MAX_PAGE_LABELS, own_table, points_of
from mcmc_ui.scenes.gmm.settings import MAX_PAGE_SWEEPS
from mcmc_ui.scenes.table_preview import show_table_preview
from mcmc_ui.theme import SERIES
from mcmc_ui.topic import Button, Note

_N_PAIRED = 150
_TIGHT = 0.3  # a prior spread
_TIGHTER = Button("Expect tighter clusters", {"spread": _TIGHT, "start": "spread"})


def notes(s: Any, result: Any) -> list[Note]:
    data, run = result
    found = [verdict_note(mc.mixture_verdict(run), _offer(s, data, run))]
    return found + _merged_classes(s, data, run) + data_notes(data, run)


def data_notes(data: Any, run: Any) -> list[Note]:
    left_out = [data.selection.note] if data.selection and data.selection.note else []
    return [Note(sentence, "warning") for sentence in left_out + run.data.cautions]


def _offer(s: Any, data: Any, run: Any) -> Button | None:
    if s.method == "plugin":
        return Button("Use collapsed Gibbs", {"method": "collapsed"})
    n_used = len(summary.occupied(run))
    if s.method != "em" and data.classes is None and n_used < s.n_components:
        if run.in_same_mode.all():
            return Button(f"Set K to {n_used}", {"n_components": n_used})
        if s.spread > _TIGHT:
            return _TIGHTER
    longer = min(4 * s.n_sweeps, MAX_PAGE_SWEEPS, MAX_PAGE_LABELS // (len(run.vote) * s.n_chains))
    return Button(f"Run {longer:,} sweeps", {"n_sweeps": longer}) if longer > s.n_sweeps else None


def _merged_classes(s: Any, data: Any, run: Any) -> list[Note]:
    """Why a run that has done nothing wrong can still score badly, as on iris."""
    if data.classes is None or s.method not in ("collapsed", "uncollapsed"):
        return []
    merged = mc.confusion(run.vote, data.classes).merged
    if not merged or np.median(run.uncertainty) > UNDECIDED:
        return []
    first, second = (data.class_names[k] for k in merged[:2])
    text = f"Most of “{first}” and most of “{second}” share one cluster. "
    n_classes = len(data.class_names)
    if n_classes > s.n_components:
        more = Button(f"Look for {n_classes} clusters", {"n_components": n_classes})
        text += f"There are {n_classes} classes, but K is only {s.n_components}."
        return [Note(text, "info", more if n_classes <= MAX_COMPONENTS else None)]
    text += "The sampler never sees the classes: it seeks the groupings that the model and the prior favour."
    if s.spread <= _TIGHT:
        return [Note(text)]
    text += " A prior that expects wide clusters merges close ones."
    return [Note(text, "info", _TIGHTER)]


def remedy(s: Any, error: mc.InputError) -> Button | None:
    if s.added:
        return Button("Remove the added points", {"added": ()})
    return Button("Choose the columns automatically", {"columns": (), "classes": ""}) if s.columns else None


def preview(s: Any) -> None:
    if s.data == "upload":
        table, selection = own_table(s), None
        try:
            selection = points_of(s).selection
        finally:  # what was read is most worth seeing when it cannot be used
            show_table_preview(table, selection)


def table_of(s: Any, data: Any) -> tuple[Any, Any]:
    """The table that the points came from, and which of its rows they are."""
    import pandas as pd

    if s.data == "upload":
        return own_table(s), data.selection.rows
    table = pd.DataFrame(data.points, columns=list(data.names))
    if data.classes is not None:
        table["class"] = np.array([*data.class_names, ""])[data.classes]
    return table, table.index


def labelled_rows(s: Any, result: Any) -> Any:
    data, run = result
    return mc.with_clusters(*table_of(s, data), run.membership)


def show_clusters(s: Any, result: Any) -> None:
    data, run = result
    st.download_button(
        "Download the rows with their clusters",
        lambda: csv_bytes(labelled_rows(s, result)),
        "clusters.csv",
        "text/csv",
        on_click="ignore",
        icon=":material/download:",
    )
    parts = {"Clusters against true classes": _confusion} if data.classes is not None else {}
    if s.method in ("collapsed", "uncollapsed"):
        parts |= {"Each cluster's parameters": show_intervals, "Which points go together": _pairs}
    else:
        parts["Each cluster's parameters"] = _point_estimates
    for title, draw in parts.items():
        part = st.expander(title, key=f"gmm-{title}", on_change="rerun")
        if part.open:
            with part:
                draw(data, run)


def _confusion(data: Any, run: Any) -> None:
    table = mc.confusion(run.vote, data.classes)
    columns = {"True class": list(data.class_names)}
    columns |= {f"In cluster {k + 1}": counts for k, counts in enumerate(table.counts.T)}
    columns["Paired with"] = [f"cluster {k + 1}" if k >= 0 else "none" for k in table.cluster_of]
    st.dataframe(columns, hide_index=True, width="content")
    st.caption(
        "The clusters' numbers mean nothing, so each class is paired with the cluster that suits it best."
    )


def interval_rows(data: Any, run: Any, align: bool = True) -> list[dict[str, Any]]:
    truths = summary.true_values(run, data)
    return [
        {"Cluster": row.cluster + 1, "Quantity": row.quantity, "Posterior mean": row.estimate.value}
        | {"95% from": row.low, "to": row.high}
        | ({"True value": truths.get((row.cluster, row.quantity), np.nan)} if truths else {})
        for row in mc.credible_intervals(run, align)
    ]


def show_intervals(data: Any, run: Any, align: bool = True) -> None:
    _show_rows(interval_rows(data, run, align))
    if not (verdict := interval_verdict(run)).trusted:
        show_note(verdict_note(verdict))
    pooled = "with their labels aligned" if align else "**wrongly, without aligning their labels**"
    st.caption(
        "A 95% credible interval holds the parameter with probability 0.95, given the data and the prior. "
        f"These pool the chains that agree with the one shown, {pooled}."
    )


def _point_estimates(data: Any, run: Any) -> None:
    mixture = summary.chain_average(run) if isinstance(run, mc.MixtureRun) else run.parameters[-1]
    named = dict(summary.quantities(mixture, data.names))
    _show_rows(
        [{"Cluster": k + 1} | {name: x[k] for name, x in named.items()} for k in summary.occupied(run)]
    )
    st.caption("This method samples no posterior, so it gives no credible intervals.")


def _show_rows(rows: list[dict[str, Any]]) -> None:
    def text(cell: Any) -> Any:
        return cell if not isinstance(cell, float) else "" if np.isnan(cell) else significant(cell, 4)

    st.dataframe(
        [{name: text(cell) for name, cell in row.items()} for row in rows], hide_index=True, width="content"
    )


def _pairs(data: Any, run: Any) -> None:
    together = mc.co_clustering(run, summary.sorted_sample(run, _N_PAIRED))
    title = f"Co-clustering of {len(together)} points, sorted by their vote"
    panel = Panel.picture(
        "pairs", [Raster(color=Ramp(together, ("faint", "target")))], together.shape, title=title
    )
    chart(Scene([panel]), "gmm-pairs", height=360)
    st.caption(
        "Each row and each column is a point. The bluer a cell, the more often those two points shared a "
        "cluster. It needs no aligning, because it never asks what a cluster is called."
    )


def show_mixing(s: Any, result: Any) -> None:
    data, run = result
    if not isinstance(run, mc.MixtureRun):
        st.info("EM makes no random draws, so there is no chain to diagnose. The likelihood can only rise.")
        return
    of_vote = mc.mixture_verdict(run)
    if of_vote.trusted:
        show_note(verdict_note(of_vote))
    if run.method != "plugin":
        _show_rows(_chain_rows(data, run))
        st.caption(
            "The score is the mean log joint plus the labels' entropy. The higher it is, the more probable "
            "the place where a chain settled. “Chain shown”, in More settings, replays any chain."
        )
    chart(_traces(run), "gmm-traces", height=260)
    show_diagnostics(diagnoses(run), draw_name="sweep", verdict=interval_verdict(run))


def _chain_rows(data: Any, run: Any) -> list[dict[str, Any]]:
    rows = []
    for chain, start in enumerate(run.starts):
        vote = run.shares(chain).argmax(axis=1)
        row = {
            "Chain": f"{chain + 1}{' (shown)' if chain == run.chain else ''}",
            "Start": "random" if start == "random" else "k-means",
            "Score": f"{run.scores[chain]:,.1f}".replace("-", "−"),
            "Cluster sizes": ", ".join(map(str, np.bincount(vote, minlength=run.n_components))),
            "Agrees": "yes" if run.in_same_mode[chain] else "no: far behind" if run.lagging[chain] else "no",
        }
        rows.append(
            row if data.classes is None else row | {"Right": f"{mc.label_accuracy(vote, data.classes):.1%}"}
        )
    return rows


def _traces(run: Any) -> Scene:
    sweeps, column = np.arange(1, run.n_sweeps + 1), summary.most_separating_column(run)
    draws, burn_in, across = run.aligned_parameters, span(0, run.burn_in), Axis("sweep", (0, run.n_sweeps))
    joint = [
        Line(sweeps, x, width=1.5, color=SERIES[c], name=str(c + 1)) for c, x in enumerate(run.log_joint)
    ]
    panels = [Panel("joint", [burn_in, *joint], across, Axis("log joint"), title="By chain")]
    for key, name, x in (
        ("w", "weight", draws.weights),
        ("m", f"mean of {run.data.names[column]}", draws.means[..., column]),
    ):
        lines = [
            Line(sweeps, x[run.chain, :, k], width=1.5, color=SERIES[k], name=str(k + 1))
            for k in summary.occupied(run)
        ]
        panels.append(Panel(key, [burn_in, *lines], across, Axis(name), title="By cluster"))
    return Scene(panels, description="Traces of the log joint, and of the shown chain's weights and means.")
