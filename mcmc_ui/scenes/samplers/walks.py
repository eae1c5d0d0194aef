"""The replays with one proposal at a time: adaptive Metropolis, MALA and differential evolution."""

import math
from typing import Any

import numpy as np

from mcmc_core.samplers.adaptive import AdaptiveRun
from mcmc_core.samplers.evolution import LEAP_EVERY, EvolutionRun
from mcmc_core.samplers.langevin import LangevinRun
from mcmc_core.samplers.record import ProposalRun
from mcmc_core.starts import log_densities
from mcmc_ui.player import (
    Axis,
    Caption,
    Ellipses,
    Layer,
    Panel,
    PerStep,
    Pick,
    Points,
    Segments,
    Text,
    bars,
    vline,
)
from mcmc_ui.scenes.samplers.film import Film, Mechanism, decisions
from mcmc_ui.scenes.samplers.stage import Stage, bell, ellipse_axes

_RATIO = r"A = \min\left(1, \frac{<<new_p:exp>>}{<<old_p:exp>>}\right) = <<A>>"
_UNDECIDED = 2


def _numbers(run: ProposalRun, stage: Stage, chain: Any, step: np.ndarray) -> dict[str, Any]:
    """The slots of each frame's Metropolis decision."""
    old, new = run.current[chain, step], run.proposed[chain, step]
    return stage.slots(old=old, new=new) | {
        "old_p": PerStep(log_densities(run.target, old)),
        "new_p": PerStep(log_densities(run.target, new)),
        "A": PerStep(run.acceptance_probability[chain, step]),
        "u": PerStep(run.u[chain, step]),
        "size": PerStep(run.step_sizes[chain, step]),
    }


def adaptive(run: AdaptiveRun, stage: Stage, slow_from: int) -> Mechanism:
    film = Film(np.ones(run.n_steps, dtype=int), slow_from)
    x, C = run.current[0], run.covariances[0]
    layers = [
        stage.normal(x, run.proposal_covariances[0], color="proposal", fill=0.18, name="proposal"),
        *stage.attempt(x, run.proposed[0], run.accepted[0]),
    ]
    matrix = (
        r"\begin{pmatrix} <<c00>> & <<c01>> \\ <<c01>> & <<c11>> \end{pmatrix}"
        if stage.is_flat
        else "<<c00>>"
    )
    formula = [r"x' \sim N(x, s^2 C),", "s = <<size>>,", f"C = {matrix},", _RATIO]
    slots = _numbers(run, stage, 0, film.step)
    slots |= {f"c{i}{j}": PerStep(C[:, i, j]) for j in range(run.dim) for i in range(j + 1)}
    captions = decisions(formula, stage.text("old"), stage.text("new"))
    return Mechanism(film, layers, _learning(run, stage), captions, run.accepted[0].astype(int), slots)


def _learning(run: AdaptiveRun, stage: Stage) -> Panel:
    """``C`` now and at a few earlier times, beside the target's covariance."""
    C = run.covariances[0]
    earlier = (
        np.unique(np.geomspace(min(run.n_round + 1, run.n_adapt) + 1, run.n_adapt + 1, 7).astype(int)) - 1
    )

    def outline(covariance: np.ndarray, wrap: Any = float, **style: Any) -> Layer:
        if stage.is_flat:
            return Ellipses(0.0, 0.0, *map(wrap, ellipse_axes(covariance)), **style)
        return bell(0.0, wrap(np.sqrt(covariance[..., 0, 0])), 1.0, **style)

    steps = np.arange(run.n_steps)
    layers = [
        outline(C[t], color="proposal", width=1, opacity=0.5, shown=PerStep(steps >= t)) for t in earlier
    ]
    layers.append(outline(C, PerStep, color="proposal", fill=0.18, name="learnt C"))
    variances = C[-1].diagonal()
    if run.target.has_exact and np.isfinite(exact := run.target.exact.covariance).all():
        layers.append(outline(exact, color="exact", dash="dash", width=2, name="exact covariance"))
        variances = np.maximum(variances, exact.diagonal())
    reach = np.sqrt(variances) * (1.5 if stage.is_flat else 3.5)
    axes = [Axis(name, (-r, r)) for name, r in zip(run.names, reach.tolist(), strict=True)]
    return Panel("side", layers, axes[0], axes[1] if stage.is_flat else Axis(range=(0, 1.1), hidden=True))


def langevin(run: LangevinRun, stage: Stage, slow_from: int) -> Mechanism:
    """The phases are the drift, the noise and the decision."""
    film = Film(np.full(run.n_steps, 3), slow_from)
    t, is_decided = film.step, PerStep(film.is_last)
    x, centre, new, back = (
        table[0, t] for table in (run.current, run.centres, run.proposed, run.centres_back)
    )
    noise = run.step_sizes[0, t, None, None] ** 2 * np.eye(run.dim)
    outcome = np.where(film.is_last, run.accepted[0, t], _UNDECIDED)
    drift: dict[str, Any] = {"arrow": True, "color": "highlight"}
    layers = [
        stage.normal(centre, noise, color="proposal", fill=0.18, name="proposal"),
        stage.normal(back, noise, color="muted", dash="dot", width=1.5, shown=is_decided, name="way back"),
        Segments(*stage.moving(new), *stage.moving(back), width=1.5, opacity=0.6, shown=is_decided, **drift),
        *stage.attempt(centre, new, outcome, shown=PerStep(film.phase > 0)),
        Segments(*stage.moving(x), *stage.moving(centre), width=4, name="drift", **drift),
    ]
    slots = _numbers(run, stage, 0, t) | stage.slots(drift=centre - x, noise=new - centre)
    slots |= {
        "hastings": PerStep(run.log_hastings[0, t]),
        "cut": Pick(("", " It is cut short, as the slope is steep."), film.each(run.is_cut[0])),
    }
    ratio = [
        r"A = \min\left(1, \frac{\tilde p(x')}{\tilde p(x)} \, \frac{q(x \mid x')}{q(x' \mid x)}\right)",
        r"= \min\left(1, \frac{<<new_p:exp>>}{<<old_p:exp>>} \times <<hastings:exp>>\right)",
        "= <<A>>",
    ]
    captions = [
        *decisions(ratio, stage.text("old"), stage.text("new")),
        Caption(
            f"drift uphill from {stage.text('old')}, with ε = <<size>>.<<cut>>",
            [
                r"\text{drift} = \frac{\varepsilon^2}{2} \nabla \log \tilde p(x)",
                rf"\to {stage.text('drift')}",
            ],
            "highlight",
        ),
        Caption(
            f"add normal noise of size ε = <<size>>, and propose {stage.text('new')}.",
            [
                r"x' = x + \text{drift} + \text{noise}",
                "= " + " + ".join(stage.text(name, "()") for name in ("old", "drift", "noise")),
            ],
            "proposal",
        ),
    ]
    caption = np.where(film.is_last, run.accepted[0, t], 2 + film.phase)
    return Mechanism(film, layers, _balance(run, film), captions, caption, slots)


def _balance(run: LangevinRun, film: Film) -> Panel:
    """The two factors of the acceptance ratio, and their product against ``u``, on a log scale."""
    total, hastings = run.log_ratio[0], run.log_hastings[0]
    logs = np.column_stack([np.where(np.isfinite(total), total - hastings, -np.inf), hastings, total])
    lengths = np.nan_to_num(logs, nan=-9.0).clip(-9, 9)[film.step] * film.is_last[:, None]
    roles = np.column_stack([np.broadcast_to([2, 3], (len(film.step), 2)), run.accepted[0, film.step]])
    color = Pick(("rejected", "accepted", "target", "proposal"), PerStep(roles))
    rows, is_decided, log_u = np.arange(3), PerStep(film.is_last), film.each(np.log(run.u[0]).clip(-4.9))
    layers = [
        bars(rows, PerStep(lengths), 0.6, horizontal=True, color=color),
        vline(0.0, color="muted", dash="solid", width=1),
        Segments(log_u, 1.55, log_u, 2.45, 3, shown=is_decided, name="u"),
        Text(math.inf, rows, "<<r:exp>>", {"r": film.each(logs)}, align="right", dx=-14, shown=is_decided),
    ]
    ticks = {math.log(ratio): f"{ratio:g}" for ratio in (0.01, 0.1, 1, 10, 100)}
    names = Axis(range=(2.6, -0.6), ticks={0: "density", 1: "Hastings", 2: "product"})
    return Panel("side", layers, Axis("ratio", (-5, 5), ticks=ticks), names, "What decides", phone_height=180)


def evolution(run: EvolutionRun, stage: Stage, slow_from: int) -> Mechanism:
    """A phase is one member's turn."""
    film = Film(np.full(run.n_steps, run.n_chains), slow_from)
    t, k = film.step, film.phase
    partners = run.partners[k, t]
    a, b = (run.seen_by(k, t, others) for others in partners.T)
    population = run.seen_by(k[:, None], t[:, None], np.arange(run.n_chains)[None])
    x, accepted = run.current[k, t], run.accepted[k, t]
    arrow: dict[str, Any] = {"arrow": True, "color": "highlight", "width": 3}
    layers = [
        Points(
            *stage.moving(population), 5, "square", color="ink", outline="paper", width=1, name="population"
        ),
        Segments(*stage.moving(b), *stage.moving(a), inset=5, name="difference", **arrow),
        *(Text(*stage.moving(end), name, dy=16, bold=True, size=18) for end, name in ((a, "a"), (b, "b"))),
        *stage.attempt(x, run.proposed[k, t], accepted),
    ]
    slots = _numbers(run, stage, k, t) | stage.slots(gap=a - b)
    slots |= {"k": PerStep(k + 1), "a": PerStep(partners[:, 0] + 1), "b": PerStep(partners[:, 1] + 1)}
    formula = [
        r"x' \approx x_{<<k>>} + \gamma \, (x_{<<a>>} - x_{<<b>>})",
        rf"= {stage.text('old')} + <<size>> \times {stage.text('gap', '()')},",
        _RATIO,
    ]
    slots["leap"] = Pick(("", ". Every tenth generation has γ = 1."), PerStep((t + 1) % LEAP_EVERY == 0))
    captions = decisions(formula, stage.text("old") + "<<leap>>", stage.text("new") + "<<leap>>")

    gap, reach = a - b, np.diff(stage.limits)[:, 0] * 0.75
    height = gap[:, 1] if stage.is_flat else film.positions % 21.0  # rows, to keep them apart
    recent = [
        Points(gap[:, 0], height, 2.5, born=film.positions, life=300, color="highlight", opacity=0.4),
        Segments(
            0.0, 0.0 if stage.is_flat else PerStep(height), PerStep(gap[:, 0]), PerStep(height), 3, arrow=True
        ),
    ]
    across = Axis(f"difference in {run.names[0]}", (-reach[0], reach[0]))
    up = (
        Axis(f"in {run.names[-1]}", (-reach[-1], reach[-1]))
        if stage.is_flat
        else Axis(range=(-1, 21), hidden=True)
    )
    side = Panel("side", recent, across, up, "Recent differences")
    return Mechanism(film, layers, side, captions, accepted.astype(int), slots, here=x)
