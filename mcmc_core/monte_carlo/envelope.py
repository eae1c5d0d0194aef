"""The tight envelope: ``k = sup p~(z)/q(z)``, the least k for which ``kq(z) >= p~(z)`` everywhere.

No finite k exists if q is 0 where p~ is not, if the tails of q are lighter than those of p~, or if the
ratio has a pole. The search looks for each of these, and otherwise climbs the highest peaks of the ratio.
"""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from mcmc_core.arrays import Floats
from mcmc_core.errors import InputError
from mcmc_core.monte_carlo.proposals import Proposal, as_proposal, draw, supports
from mcmc_core.monte_carlo.ratio import LogRatio
from mcmc_core.targets.target import Target, checked_target

MARGIN = 1e-10  # added to log k, so that rounding never lifts p~ above the envelope
NEGLIGIBLE = 300  # a log-density this far below the peak holds no mass that a run could meet
N_PEAKS = 24
MAX_SEARCH_DIM = 20

# Distances from the middle of the target, in units of its width.
OUTWARDS = np.geomspace(0.5, 1e60, 6000)
NEARBY = np.geomspace(0.5, 1e3, 1500)
PROBES = np.concatenate([-OUTWARDS[::10], -NEARBY, np.linspace(-0.5, 0.5, 2001), NEARBY, OUTWARDS[::10]])
SIDES = np.array([1.0, -1.0])

Cause = Literal["support", "tails", "pole"]
_EXPLANATIONS: dict[Cause, str] = {
    "support": "the proposal falls to 0 at {}, while the target goes on. Use a proposal that covers the "
    "whole target, such as a Student t or a Cauchy.",
    "tails": "the proposal's tails are lighter than the target's, so p̃/q grows without limit towards {}. "
    "Use a proposal with heavier tails, such as a Student t or a Cauchy.",
    "pole": "p̃/q grows without limit near {}, where the target is infinite or the proposal falls to 0. Use "
    "a proposal that rises at least as steeply there, or Metropolis-Hastings.",
}


class NoEnvelopeError(InputError):
    """No finite k makes ``kq`` cover the target."""

    def __init__(self, cause: Cause, place: float | Floats) -> None:
        super().__init__(cause, place)
        self.cause, self.place = cause, place

    def __str__(self) -> str:
        numbers = ", ".join(f"{x:.4g}" for x in np.ravel(self.place)).replace("inf", "∞")
        place = f"z = ({numbers})" if np.ndim(self.place) else f"z = {numbers}"
        return "No k is large enough: " + _EXPLANATIONS[self.cause].format(place)


@dataclass(frozen=True, eq=False)
class Envelope:
    """The tight k, and where ``kq`` touches p~. That may be far out in a tail."""

    log_k: float
    touch: float | Floats

    @property
    def k(self) -> float:
        with np.errstate(over="ignore"):
            return float(np.exp(self.log_k))


def tight_envelope(target: Target, proposal: Proposal) -> Envelope:
    """The least k that covers the target, or ``NoEnvelopeError`` if there is none."""
    proposal = as_proposal(proposal, checked_target(target).dim)
    return search(LogRatio(target, proposal))


def search(ratio: LogRatio, hints: Floats | None = None) -> Envelope:
    """Find the tight envelope. ``hints`` are further points worth a look."""
    found = _search_line(ratio, hints) if ratio.target.dim == 1 else _search_space(ratio, hints)
    return Envelope(found.log_k + MARGIN, found.touch)


def _search_line(ratio: LogRatio, hints: Floats | None) -> Envelope:
    sketch = ratio.target.sketch.marginal(0)
    low, high = sketch.plot_range
    middle, width = (low + high) / 2, high - low
    edges = np.concatenate([ratio.target.support[0], np.ravel(supports(ratio.proposal))])
    edges = np.unique(edges[np.isfinite(edges)])
    between = (edges[:-1] + edges[1:]) / 2
    extra = np.empty(0) if hints is None else hints
    probes = np.unique(np.concatenate([sketch.grid, middle + width * PROBES, edges, between, extra]))

    values, log_p, log_q = ratio.with_parts(probes)
    _refuse_outside(probes, log_p, supports(ratio.proposal))
    tails = ratio.limits_along(middle + width * np.outer(SIDES, OUTWARDS))
    found = [Envelope(limit, float(side * math.inf)) for side, limit in zip(SIDES, tails, strict=True)]
    if math.inf in tails:
        raise NoEnvelopeError("tails", found[tails.index(math.inf)].touch)

    tops, heights, precisions = _climb_peaks(ratio, probes, values)
    found += [Envelope(float(height), float(top)) for top, height in zip(tops, heights, strict=True)]
    found += _approach(ratio, np.append(edges, tops), np.append(0 * edges, precisions), middle, width)

    has_mass = log_p > sketch.log_z - math.log(width) - NEGLIGIBLE
    _refuse_gaps(probes[has_mass], log_p[has_mass], log_q[has_mass], width)
    return max(found, key=lambda envelope: envelope.log_k + MARGIN * math.isfinite(envelope.touch))


def _approach(
    ratio: LogRatio, points: Floats, precisions: Floats, middle: float, width: float
) -> list[Envelope]:
    """The ratio's limit on either side of each point. A pole is refused."""
    farthest = 1e-2 * np.maximum(width, np.abs(points - middle))
    nearest = np.maximum(64 * np.maximum(np.spacing(np.abs(points)), precisions), 1e-60 * width)
    has_room = farthest > 100 * nearest
    points, farthest, nearest = points[has_room], farthest[has_room], nearest[has_room]
    distances = farthest[:, None] * (nearest / farthest)[:, None] ** np.linspace(0, 1, 240)
    ladders = points[:, None, None] + SIDES[:, None] * distances[:, None]  # (point, side, rung)
    limits = np.reshape(ratio.limits_along(ladders.reshape(-1, 240)), (-1, 2)).max(axis=1)
    for pole in np.flatnonzero(limits == math.inf):
        raise NoEnvelopeError("pole", 0.0 if abs(points[pole]) < nearest[pole] else float(points[pole]))
    return [Envelope(float(limit), float(point)) for point, limit in zip(points, limits, strict=True)]


def _refuse_outside(probes: Floats, log_p: Floats, intervals: list[tuple[float, float]]) -> None:
    """Refuse if the target is positive beyond the proposal's support, by more than rounding."""
    outside = log_p > -math.inf
    for low, high in intervals:
        slack = 1e-14 * max((abs(end) for end in (low, high) if math.isfinite(end)), default=0.0)
        outside &= (probes < low - slack) | (probes > high + slack)
    if outside.any():
        worst, ends = probes[outside][np.argmax(log_p[outside])], np.ravel(intervals)
        raise NoEnvelopeError("support", float(ends[np.argmin(np.abs(ends - worst))]))


def _refuse_gaps(probes: Floats, log_p: Floats, log_q: Floats, width: float) -> None:
    """Refuse if q is 0 over a stretch, rather than at a single point, inside its stated support."""
    empty = ~(log_q > -math.inf)
    gaps = empty[:-1] & empty[1:] & (np.diff(probes) > 1e-9 * width)
    if gaps.any():
        raise NoEnvelopeError("support", float(probes[1:][gaps][np.argmax(log_p[1:][gaps])]))


def _climb_peaks(ratio: LogRatio, probes: Floats, values: Floats) -> tuple[Floats, Floats, Floats]:
    """Zoom in on the highest local maxima, all at once. Returns places, heights and the places' precision.

    Zooming needs no slope, so it also finds a maximum at a jump, a cusp or an edge.
    """
    padded = np.concatenate([[-math.inf], values, [-math.inf]])
    peaks = np.flatnonzero((values > padded[:-2]) & (values >= padded[2:]))
    if not len(peaks):
        raise NoEnvelopeError("support", float(ratio.target.start[0]))
    peaks = peaks[np.argsort(values[peaks])[-N_PEAKS:]]
    tops, rows = probes[peaks], np.arange(len(peaks))
    reach = np.maximum(
        tops - probes[np.maximum(peaks - 1, 0)], np.append(probes, probes[-1])[peaks + 1] - tops
    )
    offsets = np.linspace(-1, 1, 65)
    for _ in range(10):
        points = tops[:, None] + reach[:, None] * offsets
        heights = ratio(points.ravel()).reshape(points.shape)
        tops, reach = points[rows, heights.argmax(axis=1)], reach / 32
    return tops, heights.max(axis=1), reach


def _search_space(ratio: LogRatio, hints: Floats | None) -> Envelope:
    """In several dimensions: climb from the best of many draws, and follow rays out to infinity."""
    from scipy.optimize import minimize

    dim, rng = ratio.target.dim, np.random.default_rng(0)
    if dim > MAX_SEARCH_DIM:
        raise InputError(f"k is found automatically in up to {MAX_SEARCH_DIM} dimensions. Give k yourself.")
    draws = draw(ratio.proposal, 4000, dim, rng)
    middle = np.median(draws, axis=0)
    width = np.median(np.abs(draws - middle), axis=0)
    extra = np.empty((0, dim)) if hints is None else hints
    probes = np.vstack([draws, middle + 4 * (draws - middle), ratio.target.start, extra])
    values, log_p, log_q = ratio.with_parts(probes)
    unreached = (log_q == -math.inf) & (log_p > log_p.max() - NEGLIGIBLE)
    if np.count_nonzero(unreached) > 1 or np.all(values == -math.inf):
        raise NoEnvelopeError("support", probes[np.argmax(np.where(unreached, log_p, -math.inf))])

    def depth(t: Floats) -> float:
        return -float(np.clip(ratio((middle + width * t)[None])[0], -1e100, 1e100))

    def follow(direction: Floats) -> Envelope:
        ray = middle + width * direction / np.linalg.norm(direction) * OUTWARDS[::4, None]
        if (limit := ratio.limits_along(ray[None])[0]) == math.inf:
            raise NoEnvelopeError("tails", ray[50])
        return Envelope(limit, ray[-1])

    found = [follow(direction) for direction in (*np.eye(dim), *-np.eye(dim), *rng.normal(size=(16, dim)))]
    for start in (probes[np.argsort(values)[-4:]] - middle) / width:
        options = {"xatol": 1e-12, "fatol": 1e-12, "maxfev": 400 * dim, "adaptive": True}
        best = minimize(depth, start, method="Nelder-Mead", options=options)
        top = middle + width * best.x
        if math.inf in ratio.limits_along(top + width * np.geomspace(1e-2, 1e-9, 240)[None, :, None]):
            raise NoEnvelopeError("pole", top)
        found += [Envelope(-float(best.fun), top), *([follow(best.x)] if best.x.any() else [])]
    return max(found, key=lambda envelope: envelope.log_k)
