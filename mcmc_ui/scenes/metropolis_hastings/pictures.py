"""The parts that the page's pictures share: the target with a histogram, a trace, and one step's move."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

import mcmc_core as mc
from mcmc_core.metropolis.proposals import MULTIPLY, REPLACE
from mcmc_ui.player import Axis, Histogram, Layer, Line, Panel, PerStep, Pick, Points, Segments, Text, span
from mcmc_ui.scenes.chain_diagnostics import padded
from mcmc_ui.scenes.target_choice import binned, coin_layers, density_curve

_N_BINS = 64
_HEADROOM = 1.3  # above the target's peak, for labels and for a histogram that overshoots


@dataclass(frozen=True)
class Frame:
    """The axes on which a target is drawn, as p~ itself where its size allows, so that heights match A's."""

    target: mc.Target
    limits: tuple[float, float]
    edges: np.ndarray
    x: np.ndarray
    curve: np.ndarray
    top: float
    area: float

    @classmethod
    def of(cls, target: mc.Target, starts: np.ndarray, normalised: bool = False) -> "Frame":
        low, high = target.plot_range[0]
        if target.prior and high - low > 0.3:  # there is room to show the whole prior
            low, high = target.support[0]
        reach = 3 * (high - low)  # a start further out is shown at the edge
        limits = padded(np.r_[low, high, np.clip(starts.ravel(), low - reach, high + reach)], 0.05)
        # The bins line up with the plotting range, whose ends are the support's where it has any.
        n_bins = _N_BINS if limits[1] - limits[0] < 2 * (high - low) else _N_BINS // 2
        width = (high - low) / n_bins
        edges = low + width * np.arange((limits[0] - low) // width, (limits[1] - low) // width + 2)
        x, pdf, top = density_curve(target.sketch, limits)
        area = 1.0 if normalised or abs(target.sketch.log_z) > 12 else target.sketch.z
        return cls(target, limits, edges, x, area * pdf, _HEADROOM * area * top, area)

    def with_room_for(self, runs: Sequence[mc.MetropolisRun], burn_in: int) -> "Frame":
        """A taller frame, within reason, if a finished histogram overshoots the target."""
        chains = (chain for run in runs for chain in run.draws[:, burn_in:])
        share = max(np.histogram(chain, self.edges)[0].max() / chain.size for chain in chains)
        tallest = self.area * share / (self.edges[1] - self.edges[0])
        return replace(self, top=float(np.clip(1.05 * tallest, self.top, 1.5 * self.top)))

    @property
    def name(self) -> str:
        return "p(x)" if self.area == 1 else "p̃(x)"

    def height(self, log_p: np.ndarray) -> np.ndarray:
        log_height = log_p - self.target.sketch.log_z + math.log(self.area)
        height = np.exp(np.minimum(log_height, math.log(0.97 * self.top)))
        return height.astype(np.float32) if 1e-20 < self.top < 1e20 else height

    def inside(self, x: np.ndarray) -> np.ndarray:
        """Points beyond the picture wait at its edge."""
        margin = 0.012 * (self.limits[1] - self.limits[0])
        return self.compact(np.clip(x, self.limits[0] + margin, self.limits[1] - margin))

    @property
    def digits(self) -> int:
        """Enough significant digits to tell points apart, also on a narrow target far from 0."""
        offset = max(map(abs, self.limits)) / (self.limits[1] - self.limits[0])
        return min(3 + max(int(math.log10(offset) + 0.7), 0), 15)

    def compact(self, x: np.ndarray) -> np.ndarray:
        """Positions in half the bytes, where that changes nothing that is seen."""
        fits = self.digits <= 4 and self.limits[1] - self.limits[0] > 1e-20 and np.abs(x).max() < 1e30
        return x.astype(np.float32) if fits else x

    def histogram(self, run: mc.MetropolisRun, counted: np.ndarray, **style: Any) -> Histogram:
        """The draws that ``counted`` marks, as (chain, step), each born at its own step."""
        steps, chains = np.nonzero(counted.T)
        bins = binned(run.draws[chains, steps, 0], self.edges)
        return Histogram(self.edges, bins, area=self.area, born=steps + 1, **{"color": "accepted", **style})

    def target_layers(self, named: bool = True) -> list[Layer]:
        name = "posterior: prior × likelihood" if self.target.prior else f"target {self.name}"
        factors = coin_layers(self.target, self.area) if named else []
        return [*factors, Line(self.x, self.curve, width=3, fill=0.05, color="target", name=name * named)]

    def panel(self, key: str, layers: list[Layer], **options: Any) -> Panel:
        height = Axis("density" if self.area == 1 else "p̃(x)", (-0.03 * self.top, self.top))
        return Panel(key, layers, Axis("x", self.limits), height, **options)


def compact_logs(logs: np.ndarray) -> np.ndarray:
    """Logarithms in half the bytes, if e to their power keeps the three digits that are shown."""
    return logs.astype(np.float32) if np.abs(logs[np.isfinite(logs)]).max(initial=0) < 2000 else logs


def log_acceptance(run: mc.MetropolisRun) -> np.ndarray:
    """log A, which can be shown however tiny A is."""
    return compact_logs(np.minimum(np.nan_to_num(run.log_ratio[0], nan=-np.inf, neginf=-np.inf), 0))


def path(run: mc.MetropolisRun, chain: int = 0) -> np.ndarray:
    """The state at each position of the playhead."""
    return np.r_[run.starts[chain, 0], run.draws[chain, :, 0]]


def trace(key: str, frame: Frame, lines: list[Layer], n_steps: int, burn_in: int, **options: Any) -> Panel:
    shade = [span(0, burn_in, opacity=0.3, name="burn-in" * ("title" in options))] if burn_in else []
    return Panel(
        key, shade + lines, Axis("step", (0, n_steps)), Axis("x", frame.limits), phone_height=150, **options
    )


def trace_line(frame: Frame, run: mc.MetropolisRun, chain: int = 0, **style: Any) -> Line:
    steps = np.arange(run.n_steps + 1)
    width = 1.0 if run.n_steps > 300 else 2.0
    return Line(
        steps, frame.compact(path(run, chain)), born=steps, **{"width": width, "color": "accepted", **style}
    )


def proposal_shape(frame: Frame, run: mc.MetropolisRun, named: bool = True) -> Line:
    """The proposal's density around the current point, drawn at a fixed height."""
    proposal: Any = run.proposal
    noise = np.sinh(np.linspace(-4, 4, 241))  # close together near 0, and far out for a Cauchy
    noise = np.unique(np.r_[noise, -1.0001, -1, 1, 1.0001])
    density = np.exp(proposal.noise_log_density(noise))
    current = PerStep(frame.compact(np.r_[run.starts[0, 0], run.current[0, :, 0]]))
    x, placement = (
        proposal.shift + proposal.sigma * noise,
        {} if proposal.kind == REPLACE else {"dx": current},
    )
    if proposal.kind == MULTIPLY:
        x, placement = np.exp(np.clip(x, -8, 8)), {"sx": current}
        density = np.exp(proposal.log_density(x[:, None], np.ones(1)))
    shown = density >= 1e-4 * density.max()
    shown[:-1] |= shown[1:]
    shown[1:] |= shown[:-1]
    height = 0.3 * frame.top * density[shown] / density.max()
    name = "proposal q (its shape)" * named
    return Line(x[shown], height, width=2, fill=0.14, color="proposal", name=name, **placement)  # type: ignore[arg-type]


def move_layers(frame: Frame, run: mc.MetropolisRun, labelled: bool = True) -> list[Layer]:
    """The current point and the proposed one, each at its height, and the verdict between them."""
    current, proposed = np.r_[run.starts[0, 0], run.current[0, :, 0]], run.proposed[0, :, 0]
    log_p = np.r_[run.log_p_starts[0], run.log_p_current[0]]
    at, height = frame.inside(current), frame.height(log_p)
    to, to_height = frame.inside(proposed), frame.height(run.log_p_proposed[0])
    x0, y0, x1, y1 = map(PerStep, (at, height, to, to_height))
    accepted = PerStep(run.accepted[0])
    color = Pick(("rejected", "accepted"), accepted)
    layers: list[Layer] = [
        Segments(x0, 0.0, x0, y0, width=2.5),
        Segments(x1, 0.0, x1, y1, width=2.5, color=color),
        Segments(x0, y0, x1, y1, arrow=True, inset=11, dash="dot", color=color),
        Points(x0, y0, 7, outline="paper"),
        Points(x1, y1, 7, Pick(("cross", "circle"), accepted), width=3.5, color=color),
    ]
    if not labelled:
        return layers
    # Labels that would cover each other, or the other point, are stacked above the higher point.
    near = np.abs(to - at[1:]) < 0.22 * np.ptp(frame.limits)
    near &= np.abs(to_height - height[1:]) < 0.3 * frame.top
    rises, higher = to_height > height[1:], np.minimum(np.maximum(to_height, height[1:]), 0.76 * frame.top)
    y0 = PerStep(np.r_[height[:1], np.where(near, higher, height[1:])].astype(height.dtype))
    y1 = PerStep(np.where(near, higher, to_height).astype(height.dtype))
    lift, to_lift = np.r_[20, 20 + 20 * (near & ~rises)], 20 + 20 * (near & rises)
    here = {"x": PerStep(frame.compact(current)), "p": PerStep(compact_logs(log_p))}
    there = {"x": PerStep(frame.compact(proposed)), "p": PerStep(compact_logs(run.log_p_proposed[0]))}
    label = f"p̃(<<x:{frame.digits}>>) = <<p:exp>>"
    return [
        *layers,
        Text(x0, y0, f"current: {label}", here, size=16, dy=PerStep(lift), bold=True),
        Text(x1, y1, f"proposed: {label}", there, size=16, dy=PerStep(to_lift), bold=True),
    ]
