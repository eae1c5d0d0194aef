"""What a sweep is worth as the correlation, or the dimension, of a Gaussian rises."""

from typing import Any

import numpy as np

from mcmc_core.diagnostics.verdict import ENOUGH_ESS
from mcmc_core.gibbs_sampling.efficiency import sweep_autocorrelation
from mcmc_ui.player import Axis, Caption, Line, Panel, PerStep, Points, Scene
from mcmc_ui.scenes.gibbs.runs import efficiency_numbers, run_correlations, run_dimensions
from mcmc_ui.topic import Note, View

_N_TRACED = 300
_TICKS = {share: f"{share:g}" for share in (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1)}
_MEASURED = r"\frac{\text{ESS}}{\text{sweeps}} = \frac{<<ess>>}{<<n>>} = <<share:2>>"
_IN_THEORY = (
    r"\qquad \text{exactly } \frac{1 - \rho^2}{1 + \rho^2}"
    r" = \frac{1 - <<rho>>^2}{1 + <<rho>>^2} = <<exact:2>>"
)
_WORDS = (
    "Gibbs needs about <<time:2>> sweeps for each independent draw, and Metropolis about <<rival_time:2>>."
)


def _scene(s: Any, run: Any) -> Scene:
    by_correlation = s.view == "correlation"
    cases = run.correlations if by_correlation else run.dims
    born = np.arange(1, len(cases) + 1)
    across = (
        Axis("correlation ρ", (-0.03, 1.03))
        if by_correlation
        else Axis("dimensions", (1.8, 23), log=True, ticks={dim: str(dim) for dim in run.dims.tolist()})
    )
    layers: list[Any] = [Line(cases, run.exact, dash="dash", width=2, color="exact", name="Gibbs, exact")]
    for share, color, name, shape in (
        (run.gibbs, "accepted", "Gibbs", "circle"),
        (run.metropolis, "highlight", "Metropolis", "square"),
    ):
        is_rough = ~(share * run.n_sweeps >= ENOUGH_ESS)
        layers.append(Line(cases, share, width=1.5, color=color, born=born))
        layers.append(Points(cases, share, 6, shape, color=color, born=born, name=name))
        layers.append(Points(cases, share, 3.5, shape, color="paper", born=born, shown=is_rough))
    layers.append(Points(PerStep(cases), PerStep(run.gibbs), 12, "ring", width=1.5))
    shares = np.concatenate([run.gibbs, run.metropolis, run.exact])
    up = Axis(
        "independent draws per sweep",
        (0.6 * np.nanmin(shares), 1.5 * max(np.nanmax(shares), 1)),
        log=True,
        ticks=_TICKS,
    )

    traces = run.traces[:, :_N_TRACED]
    sweeps = np.arange(1, traces.shape[1] + 1)
    trace = Line(sweeps, PerStep(traces), width=1.5, color="accepted")
    slots = {
        "rho": run.correlations,
        "dim": run.dims,
        "ess": np.round(run.gibbs * run.n_sweeps).astype(int),
        "share": run.gibbs,
        "exact": run.exact,
        "time": 1 / run.gibbs,
        "rival_time": 1 / run.metropolis,
    }
    exactly = (
        _IN_THEORY if by_correlation and s.scan == "systematic" else r"\qquad \text{exactly } <<exact:2>>"
    )
    where = "At ρ = <<rho>>, " if by_correlation else "In <<dim>> dimensions, "
    return Scene(
        [
            Panel("worth", layers, across, up, title="What a sweep is worth"),
            Panel(
                "trace",
                [trace],
                Axis("sweep", (0, len(sweeps))),
                Axis("x", (-4, 4)),
                title="Gibbs's trace of x",
            ),
        ],
        len(cases),
        [
            Caption("Each step runs both samplers on a harder Gaussian."),
            Caption(where + _WORDS, [_MEASURED, exactly]),
        ],
        np.r_[0, np.ones_like(born)],
        {"n": run.n_sweeps, **{name: PerStep(values) for name, values in slots.items()}},
        widths=(1.3, 1),
        step_name="case",
        description=f"Effective draws per sweep against the {s.view}, for Gibbs and for Metropolis.",
    )


def _notes(s: Any, run: Any) -> list[Note]:
    notes = []
    if not (np.minimum(run.gibbs, run.metropolis) * run.n_sweeps >= ENOUGH_ESS).all():
        notes.append(
            Note(f"Hollow marks are rough: they rest on under {ENOUGH_ESS} effective draws. Try more sweeps.")
        )
    fairness = "Metropolis gets one step for each Gibbs update, with a step size fitted to each Gaussian."
    if s.view == "dimension":
        return [
            *notes,
            Note(
                f"Correlation is what makes dimension costly for Gibbs: at ρ = 0 it is unharmed. {fairness}"
            ),
        ]
    return [*notes, Note(f"Gibbs never rejects, yet it crawls along a narrow ridge. {fairness}")]


def _table(s: Any, run: Any) -> Any:
    import pandas as pd

    columns = {"dimensions": run.dims, "correlation": run.correlations}
    columns |= {f"{name}_ess_per_sweep": getattr(run, name) for name in ("gibbs", "exact", "metropolis")}
    return pd.DataFrame(columns)


_SHARED: dict[str, Any] = {
    "scene": _scene,
    "numbers": efficiency_numbers,
    "data": _table,
    "notes": _notes,
    "source": (sweep_autocorrelation,),
}

CORRELATION_VIEW = View(
    key="correlation",
    title="Against correlation",
    run=run_correlations,
    controls=("scan", "n_long"),
    **_SHARED,
)
DIMENSION_VIEW = View(
    key="dimension",
    title="Against dimension",
    run=run_dimensions,
    controls=("shared_correlation", "scan", "n_sweeps"),
    **_SHARED,
)
