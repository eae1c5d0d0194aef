"""The replays of HMC and NUTS: a flick, and then the leapfrog path, step by step or doubling by doubling."""

import dataclasses
from typing import Any

import numpy as np

from mcmc_core.samplers.hamiltonian import HamiltonianRun
from mcmc_core.samplers.leapfrog import DIVERGED, INNER_U_TURN, OUTSIDE, SOUND, U_TURN
from mcmc_core.samplers.paths import PathRun, Paths
from mcmc_core.samplers.trees import Doublings, NutsRun
from mcmc_core.starts import log_densities
from mcmc_ui.player import (
    Axis,
    Caption,
    Layer,
    Line,
    Panel,
    PerStep,
    Pick,
    Points,
    Rects,
    Segments,
    Text,
    hline,
)
from mcmc_ui.scenes.samplers.film import Film, Mechanism, decisions, outcome_of
from mcmc_ui.scenes.samplers.stage import Stage

_ARROW = 0.07  # the length of an arrow for a momentum of 1, as a share of the view
_BROKEN = r"H - H_\text{start} = <<error>>"


class Track:
    """Where paths are drawn: on the target, or in one dimension on the plane of position and momentum."""

    def __init__(self, run: PathRun, paths: Paths, stage: Stage, film: Film) -> None:
        self.run, self.paths, self.stage, self.film = run, paths, stage, film
        self.origin = paths.origin[film.step]
        self.x, self.y = stage.place(paths.x)
        if not stage.is_flat:
            self.y = np.nan_to_num(paths.r[:, 0]).clip(-1e3, 1e3).astype(np.float32)

    def at(self, points: np.ndarray) -> tuple[PerStep, PerStep]:
        return PerStep(self.x[points]), PerStep(self.y[points])

    def path(self, first: np.ndarray, last: np.ndarray, **style: Any) -> Line:
        points, alive = self.film.stretches(first, last)
        return Line(self.x[points], self.y[points], **alive, **style)

    def beads(self, first: np.ndarray, last: np.ndarray, **style: Any) -> Points:
        points, alive = self.film.stretches(first, last)
        return Points(self.x[points], self.y[points], 3.2, **alive, **style)

    def momentum(self, points: np.ndarray, sign: int = 1, **style: Any) -> Segments:
        """Arrows along the puck's way, or against it."""
        scales, spans = self.run.scales[0, self.film.step], np.diff(self.stage.limits)[:, 0]
        way = sign * np.nan_to_num(self.paths.r[points]).clip(-9, 9) * scales
        way *= _ARROW / (scales / spans).max(axis=1, keepdims=True)
        tip = self.x[points] + way[:, 0], self.y[points] + (way[:, 1] if self.stage.is_flat else 0)
        return Segments(
            *self.at(points), PerStep(tip[0]), PerStep(tip[1]), 2.5, arrow=True, color="highlight", **style
        )

    def flick(self) -> tuple[Caption, dict[str, Any]]:
        """The caption of a step's first frame, and the slots that both samplers use."""
        t, stage = self.film.step, self.stage
        x, r = self.run.current[0, t], self.run.momenta[0, t]
        potential, kinetic = -log_densities(self.run.target, x), (r**2).sum(axis=1) / 2
        slots = stage.slots(old=x, r=r, new=self.run.draws[0, t]) | {
            "potential": PerStep(potential),
            "kinetic": PerStep(kinetic),
            "H": PerStep(potential + kinetic),
            "size": self.film.each(self.run.step_sizes[0]),
        }
        formula = [
            r"H_\text{start} = -\log \tilde p(x) + \frac{|r|^2}{2}",
            "= <<potential>> + <<kinetic>>",
            "= <<H>>",
        ]
        return Caption(
            f"flick the puck with a random momentum, r = {stage.text('r')}.", formula, "highlight"
        ), slots

    def mechanism(self, layers: list[Layer], puck: np.ndarray, *parts: Any) -> Mechanism:
        """Add the divergences, and put the paths in their panel. ``puck`` is each frame's chief point."""
        run, film, stage = self.run, self.film, self.stage
        steps, where = run.divergences(self.paths)
        style: dict[str, Any] = {"born": film.ends[steps], "color": "wrong", "shape": "triangle"}
        marks = Points(
            *stage.place(where), 5, outline="paper", width=1, name="divergence" * bool(len(steps)), **style
        )
        mechanism = Mechanism(film, [marks, *layers], *parts)
        mechanism = dataclasses.replace(mechanism, trace=[Points(steps + 1, -np.inf, 14, **style)])
        if stage.is_flat:
            return mechanism
        orbit = Panel(
            "below", [*layers, Points(*self.at(self.origin), 6)], stage.axis(0), Axis("momentum r", (-4, 4))
        )
        on_curve = Points(*stage.moving(self.paths.x[puck]), 7, color="proposal", name="puck")
        return dataclasses.replace(mechanism, layers=[marks, on_curve], below=orbit)


def hamiltonian(run: HamiltonianRun, stage: Stage, slow_from: int) -> Mechanism:
    """The phases are the flick, each leapfrog step, and the decision."""
    n_leapfrog, paths = run.n_leapfrog[0], run.paths()
    film = Film(n_leapfrog + 2, slow_from)
    track, t = Track(run, paths, stage, film), film.step
    leap = np.minimum(film.phase, n_leapfrog[t])
    puck = track.origin + leap
    color, shape = outcome_of(np.where(film.is_last, run.accepted[0, t], 2))
    layers = [
        track.path(track.origin, puck, color="paper", width=7, opacity=0.7),
        track.path(track.origin, puck, color="proposal", name="leapfrog path"),
        track.beads(track.origin, puck, color="proposal"),
        track.momentum(np.where(film.is_last, track.origin, puck), name="momentum"),
        Points(*track.at(puck), 8, shape, width=3, color=color),
    ]

    errors = np.nan_to_num(paths.energy_error, nan=np.inf)
    reach = float(np.clip(2.5 * np.quantile(np.abs(errors).clip(max=9), 0.9), 1e-6, 5))
    points, alive = film.stretches(track.origin, puck)
    drawn = errors.clip(-50 * reach, 50 * reach).astype(np.float32)
    energy = [
        hline(0.0, name="exact motion"),
        Line(paths.leap[points], drawn[points], color="proposal", **alive),
        Points(paths.leap[points], drawn[points], 3, color="proposal", **alive),
        Points(PerStep(leap), PerStep(drawn[puck].clip(-reach, reach)), 7, shape, width=3, color=color),
    ]
    across = Axis("leapfrog step", (0, 1.05 * n_leapfrog.max()))
    side = Panel("side", energy, across, Axis("H − H start", (-1.1 * reach, 1.1 * reach)), "Energy error")

    flick, slots = track.flick()
    slots |= {"leap": PerStep(leap), "error": PerStep(errors[puck]), "gain": PerStep(-errors[puck])}
    slots |= {"A": film.each(run.acceptance_probability[0]), "u": film.each(run.u[0])}
    ratio = [
        r"A = \min\left(1, e^{H_\text{start} - H_\text{end}}\right)",
        r"= \min\left(1, e^{<<gain>>}\right)",
        "= <<A>>",
    ]
    stay = f"rejected, stay at {stage.text('old')}"
    captions = [
        *decisions(ratio, stage.text("old"), stage.text("new")),
        flick,
        Caption(
            "leapfrog step <<leap>>, of size ε = <<size>>. Exact motion would keep H as it was.",
            _BROKEN,
            "proposal",
        ),
        Caption(
            f"diverged at leapfrog step <<leap>>, as ε = <<size>> is too long here: {stay}", _BROKEN, "wrong"
        ),
        Caption(
            f"leapfrog step <<leap>> left the target's support: {stay}",
            r"\tilde p(x') = 0, \quad A = 0",
            "rejected",
        ),
    ]
    ending = run.ending[0, t]
    cases = [film.phase == 0, ~film.is_last, ending == DIVERGED, ending == OUTSIDE]
    return track.mechanism(
        layers, puck, side, captions, np.select(cases, [2, 3, 4, 5], run.accepted[0, t]), slots
    )


def no_u_turn(run: NutsRun, stage: Stage, slow_from: int) -> Mechanism:
    """The phases are the flick and each doubling."""
    tree, depths = run.doublings(), run.depths[0]
    film = Film(depths + 1, slow_from)
    track, is_flick = Track(run, tree.paths, stage, film), film.phase == 0
    first_row = (depths.cumsum() - depths)[film.step]
    row = first_row + np.maximum(film.phase - 1, 0)

    def points(table: np.ndarray) -> np.ndarray:
        return np.where(is_flick, track.origin, table[row].T)

    old, whole, checked, pick = map(points, (tree.old, tree.whole, tree.checked, tree.pick))
    is_forwards, ending = tree.direction[row] > 0, tree.ending[row]
    new = np.where(is_forwards, [old[1], whole[1]], [whole[0], old[0]])
    is_dropped = ~np.isin(ending, (SOUND, U_TURN))
    is_whole = ~np.isin(ending, (DIVERGED, OUTSIDE))  # a broken path is not checked for a U-turn
    fate, is_checked = Pick(("rejected", "proposal"), PerStep(~is_dropped)), PerStep(is_whole | is_flick)
    layers = [
        track.path(*whole, color="paper", width=7, opacity=0.7),
        track.path(*old, color="ink", width=2, name="path"),
        track.path(*new, color=fate, name="new half"),
        track.beads(*new, color=fate),
        track.beads(*old, color="ink"),
        Segments(
            *track.at(checked[0]), *track.at(checked[1]), 1.5, "dot", color="highlight", shown=is_checked
        ),
        track.momentum(checked[1], shown=is_checked),
        track.momentum(checked[0], -1, shown=PerStep(is_whole & ~is_flick)),
        Points(*track.at(pick), 8, "ring", width=3, color="accepted", name="pick"),
    ]

    flick, slots = track.flick()
    tip = np.where(is_forwards, whole[1], whole[0])
    slots |= {
        "depth": PerStep(tree.depth[row]),
        "way": Pick(("backwards", "forwards"), PerStep(is_forwards)),
        "minus": PerStep(tree.heading[row, 0]),
        "plus": PerStep(tree.heading[row, 1]),
        "chance": PerStep(tree.chance[row]),
        "u": PerStep(tree.u[row]),
        "sign": Pick((">", "<"), PerStep(tree.u[row] < tree.chance[row])),
        "moves": Pick(("stays", "moves"), PerStep(tree.u[row] < tree.chance[row])),
        "error": PerStep(np.nan_to_num(tree.paths.energy_error[tip], nan=np.inf, posinf=np.inf)),
    }
    captions = _doubling_captions(stage.text("new"))
    caption = np.select(
        [is_flick, film.is_last & (ending == SOUND)], [len(captions), len(captions) - 1], ending
    )
    return track.mechanism(
        layers, pick, _tree(run, tree, film, first_row), [*captions, flick], caption, slots
    )


def _doubling_captions(draw: str) -> list[Caption]:
    """One for each ending, and last for a path that is cut short."""
    turn = [r"(x^+ - x^-) \cdot r^- = <<minus>>,", r"(x^+ - x^-) \cdot r^+ = <<plus>>"]
    both = [turn[0], turn[1] + ",", r"\min(1, W_\text{new} / W_\text{old}) = <<chance>>"]
    grown = "doubling <<depth>>, <<way>>; u = <<u>> <<sign>> <<chance>>, so the pick <<moves>>."
    dropped = f"It is dropped, and the draw is {draw}"
    captions = {
        SOUND: Caption(f"{grown} The ends still move apart: double again.", both, "proposal"),
        DIVERGED: Caption(
            f"doubling <<depth>> diverged, as ε = <<size>> is too long here. {dropped}", _BROKEN, "wrong"
        ),
        OUTSIDE: Caption(
            f"doubling <<depth>> left the target's support. {dropped}", r"\tilde p(x) = 0", "rejected"
        ),
        U_TURN: Caption(f"{grown} U-turn: the draw is {draw}", both, "accepted"),
        INNER_U_TURN: Caption(f"doubling <<depth>> has a U-turn within it. {dropped}", turn, "accepted"),
    }
    cut_short = Caption(f"{grown} No more are allowed: the draw is {draw}", both, "accepted")
    return [*(captions[ending] for ending in range(len(captions))), cut_short]


def _tree(run: NutsRun, tree: Doublings, film: Film, first_row: np.ndarray) -> Panel:
    """A row for each doubling so far: the path before it, the half that it added, and the pick."""
    rows, alive = film.stretches(first_row, first_row + film.phase - 1)
    old, whole, pick = (tree.paths.leap[points[rows]] for points in (tree.old, tree.whole, tree.pick))
    back, forth = run.reach[0, tree.step[rows]].T
    depth = tree.depth[rows].astype(np.float32)
    fate = Pick(("rejected", "proposal"), np.isin(tree.ending[rows], (SOUND, U_TURN)))

    def across(leap: np.ndarray) -> np.ndarray:
        """Paths differ a hundredfold in length, so each is stretched to fill the panel."""
        return ((leap + back + 0.5) / (back + forth + 1)).astype(np.float32)

    def bar(ends: np.ndarray, **style: Any) -> Rects:
        left, right = across(ends[:, 0] - 0.5), across(ends[:, 1] + 0.5)
        return Rects(left, depth - 0.36, right, depth + 0.36, **alive, **style)

    layers = [
        bar(whole, color=fate, name="new half"),
        bar(old, color="muted", name="old"),
        Points(across(pick), depth, 5, color="accepted", outline="paper", **alive),
        Text(1.02, depth, "<<n>> points", {"n": np.ptp(whole, axis=1) + 1}, 13, "left", **alive),
    ]
    # The page opens on the last path, so that one must fit, however deep.
    deepest = int(max(np.quantile(run.depths[0], 0.99), run.depths[0, -1]))
    levels = Axis("doubling", (deepest + 0.6, 0.4), ticks={k: str(k) for k in range(1, deepest + 1)})
    time = Axis("time along the path", (0, 1.3), ticks={0.1: "earlier", 0.9: "later"})
    return Panel("side", layers, time, levels, "The tree")
