"""The replay of parallel tempering: a walk on every rung, and then the swaps, from the hottest pair down."""

from typing import Any

import numpy as np

from mcmc_core.accept import acceptance_probability
from mcmc_core.comparison import significant
from mcmc_core.samplers.tempering import TemperingRun
from mcmc_core.starts import log_densities
from mcmc_ui.player import Axis, Caption, Layer, Panel, PerStep, Pick, Points, Ramp, Segments, Text, hline
from mcmc_ui.scenes.samplers.film import Film, Mechanism, decisions
from mcmc_ui.scenes.samplers.stage import Stage

_HEAT = ("negative", "highlight", "positive")
_TRAIL = 60  # frames


def replay(run: TemperingRun, stage: Stage, slow_from: int) -> Mechanism:
    T, rungs = run.temperatures, np.arange(len(run.temperatures))
    is_tried = np.isfinite(run.swap_u[0])
    film = Film(1 + is_tried.sum(axis=1), slow_from)
    t, is_walk = film.step, film.phase == 0
    hottest_pair = len(T) - 2 - (len(T) - t) % 2
    pair = np.where(is_walk, 0, hottest_pair - 2 * (film.phase - 1))
    is_done = is_tried[t] & (rungs[:-1] >= pair[:, None]) & ~is_walk[:, None]  # (frame, pair)
    walked = run.before_swaps[0, t]
    is_settled = (rungs >= pair[:, None]) & ~is_walk[:, None]
    x = np.where(is_settled[..., None], run.ladder[0, t], walked)

    heat = Ramp(rungs, _HEAT, 0, len(T) - 1)
    moves: dict[str, Any] = {
        "shown": PerStep(is_walk),
        "color": Pick(("rejected", "accepted"), film.each(run.accepted[0])),
    }
    swaps: dict[str, Any] = {
        "shown": PerStep(is_done),
        "color": Pick(("rejected", "accepted"), film.each(run.swapped[0])),
    }
    # Only the slow frames show walks, so only they are sent.
    row = np.where(is_walk, is_walk.cumsum() - 1, -1)
    x0, y0, x1, y1 = (
        PerStep(values, row=row)
        for table in (run.before_walk, run.proposed)
        for values in stage.place(table[0, t[is_walk]])
    )
    cold, hot = walked[np.arange(len(t)), pair], walked[np.arange(len(t)), pair + 1]
    accepted = np.where(is_walk, run.accepted[0, t, 0], run.swapped[0, t, pair])
    verdict = Pick(("rejected", "accepted"), PerStep(accepted))
    layers: list[Layer] = [
        Segments(x0, y0, x1, y1, arrow=True, **moves),
        Segments(
            *stage.moving(cold), *stage.moving(hot), dash="dash", color=verdict, shown=PerStep(~is_walk)
        ),
        Points(*stage.moving(x), 7, color=heat, outline="paper", name="hotter rungs"),
        Text(
            *stage.moving(x),
            [f"T = {significant(value, 2)}" for value in T],
            dy=17,
            size=13,
            color=heat,
            shown=stage.is_flat,
        ),
    ]

    along, (low, high) = stage.place(x)[0], stage.limits[0]
    before, inside = walked[..., 0].clip(low, high), along.clip(low, high)
    trail = Ramp(np.tile(rungs, len(t)), _HEAT, 0, len(T) - 1)
    lower, upper = PerStep(before[:, :-1]), PerStep(before[:, 1:])
    ladder = [
        hline(rungs, color="faint", dash="solid"),
        Points(
            along.ravel(),
            np.tile(rungs, len(t)),
            3,
            born=film.positions.repeat(len(T)),
            life=_TRAIL,
            color=trail,
            opacity=0.25,
        ),
        Segments(lower, rungs[:-1], lower, rungs[1:], 2.5, arrow=True, inset=3, name="swap", **swaps),
        Segments(upper, rungs[1:], upper, rungs[:-1], 2.5, arrow=True, inset=3, **swaps),
        Points(PerStep(inside), rungs, 6, color=heat, outline="paper"),
    ]
    temperature = Axis(
        "T", (-0.5, len(T) - 0.5), ticks={k: significant(value, 2) for k, value in enumerate(T)}
    )
    side = Panel("side", ladder, stage.axis(0), temperature, "The ladder")

    start = np.where(is_walk[:, None], run.before_walk[0, t, 0], cold)
    offer = np.where(is_walk[:, None], run.proposed[0, t, 0], hot)
    log_ratio = np.where(is_walk, run.log_ratio[0, t, 0], run.swap_log_ratio[0, t, pair])
    slots = stage.slots(old=start, new=offer) | {
        "old_p": PerStep(log_densities(run.target, start)),
        "new_p": PerStep(log_densities(run.target, offer)),
        "A": PerStep(acceptance_probability(log_ratio)),
        "u": PerStep(np.where(is_walk, run.u[0, t, 0], run.swap_u[0, t, pair])),
        "cold": PerStep(T[pair]),
        "hot": PerStep(T[pair + 1]),
    }
    return Mechanism(film, layers, side, _captions(stage), 2 * ~is_walk + accepted, slots, here=x[:, 0])


def _captions(stage: Stage) -> list[Caption]:
    walk = [
        r"A = \min\left(1, \frac{\tilde p(x')}{\tilde p(x)}\right)^{1/T}",
        r"= \min\left(1, \frac{<<new_p:exp>>}{<<old_p:exp>>}\right)^{1/1}",
        "= <<A>>",
    ]
    swap = [
        r"A = \min\left(1, \frac{\tilde p(x_\text{hot})}{\tilde p(x_\text{cold})}\right)"
        r"^{1/T_\text{cold} - 1/T_\text{hot}}",
        r"= \min\left(1, \frac{<<new_p:exp>>}{<<old_p:exp>>}\right)^{1/<<cold>> - 1/<<hot>>}",
        "= <<A>>",
    ]
    walks = decisions(walk, stage.text("old"), stage.text("new"))
    return [
        *(Caption(f"every rung walks. At T = 1, {c.words}", c.formula, c.color) for c in walks),
        Caption("u = <<u>> > A = <<A>>: the rungs at T = <<cold>> and <<hot>> do not swap", swap, "rejected"),
        Caption(
            f"u = <<u>> < A = <<A>>: swap, and {stage.text('new')} comes down from T = <<hot>> to <<cold>>",
            swap,
            "accepted",
        ),
    ]
