"""The state graph and the bars over its states, which every view draws."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

import mcmc_core as mc
from mcmc_core.categorical import probability_text
from mcmc_core.comparison import significant
from mcmc_ui.player import Axis, Layer, Panel, Points, Segments, Text
from mcmc_ui.player.values import Color, Value

MAX_ARROWS = 400  # the likeliest; more would be a blur
MAX_LABELLED_ARROWS = 22
MAX_LABELLED_STATES = 30
BEND = 0.1


@dataclass(frozen=True)
class Graph:
    """Where the states stand. The closest two are 1 apart."""

    chain: mc.MarkovChain
    x: np.ndarray
    y: np.ndarray
    loop_angles: np.ndarray
    radius: float

    @classmethod
    def of(cls, chain: mc.MarkovChain, radius: float = 0.21) -> "Graph":
        linked = (chain.P + chain.P.T > 0) & ~np.eye(len(chain.P), dtype=bool)
        z = _places(linked)
        angles = np.array([_free_direction(z[near] - here) for here, near in zip(z, linked, strict=True)])
        return cls(chain, z.real, z.imag, angles, radius)

    @property
    def is_flat(self) -> bool:
        """Whether the graph is a row, which needs the whole width of the picture."""
        return len(self.x) > 3 and bool(np.ptp(self.y) < 0.2 * np.ptp(self.x))

    def bends(self, source: np.ndarray, destination: np.ndarray) -> np.ndarray:
        return np.where(source == destination, self.loop_angles[source], BEND)

    def arrow(
        self, source: np.ndarray, destination: np.ndarray, wrap: Any = np.asarray, **style: Any
    ) -> Layer:
        """Arrows between states; ``wrap=PerStep`` makes them one for each step."""
        ends = (self.x[source], self.y[source], self.x[destination], self.y[destination])
        x0, y0, x1, y1, bend = (
            wrap(part.astype(np.float32)) for part in (*ends, self.bends(source, destination))
        )
        return Segments(x0, y0, x1, y1, bend=bend, inset=self.radius, scaled=True, arrow=True, **style)

    def arrows(self, amounts: np.ndarray, widest: float = 4.0) -> tuple[Layer, list[Layer]]:
        """An arrow for each amount above 0, as wide as it is large, and their labels if they are few."""
        largest = np.argsort(-amounts, axis=None, kind="stable")[:MAX_ARROWS]
        i, j = np.unravel_index(largest[amounts.flat[largest] > 0], amounts.shape)
        arrows = self.arrow(
            i, j, width=1 + widest * amounts[i, j] / amounts.max(), color="muted", opacity=0.8
        )
        if len(i) > MAX_LABELLED_ARROWS:
            return arrows, []
        z = self.x + 1j * self.y
        outwards = np.exp(1j * np.where(i == j, self.loop_angles[i], np.angle(1j * (z[j] - z[i]))))
        at = (z[i] + z[j]) / 2 + outwards * np.where(
            i == j, 2.05 * self.radius, BEND * np.abs(z[j] - z[i]) + 0.02
        )
        if np.ptp(self.x) > 2 and not self.is_flat:  # too tight for labels beside the arrows
            outwards *= np.where(i == j, 1, 0.2)
        exact = [probability_text(amount) for amount in amounts[i, j]]
        labels = [
            text if len(text) < 6 else significant(a) for text, a in zip(exact, amounts[i, j], strict=True)
        ]
        return arrows, [
            Text(at.real, at.imag, labels, dx=17 * outwards.real, dy=15 * outwards.imag, size=16, fit=0.4)
        ]

    def states(self, color: Color = "faint") -> Layer:
        return Points(self.x, self.y, size=self.radius, scaled=True, color=color, outline="ink")

    def names(self, halo: bool = False) -> list[Layer]:
        names = Text(self.x, self.y, self.chain.states, size=20, fit=1.7 * self.radius, bold=True, halo=halo)
        return [names] if len(self.x) <= MAX_LABELLED_STATES else []

    def panel(self, layers: Sequence[Layer], title: str, clickable: bool = True) -> Panel:
        if np.count_nonzero(self.chain.P) > MAX_ARROWS:
            title += f" (the {MAX_ARROWS} largest arrows)"
        z = self.x + 1j * self.y
        loops = (z + 1.7 * self.radius * np.exp(1j * self.loop_angles))[np.diag(self.chain.P) > 0]
        z, margin = np.r_[z, loops], self.radius + 0.08
        x, y = (Axis(range=(v.min() - margin, v.max() + margin), hidden=True) for v in (z.real, z.imag))
        return Panel("graph", layers, x, y, title, equal=True, pointer="click" if clickable else None)

    def state_at(self, x: float, y: float) -> int | None:
        distances = np.hypot(self.x - x, self.y - y)
        return int(distances.argmin()) if distances.min() < 0.45 else None


def _places(linked: np.ndarray) -> np.ndarray:
    """Positions as complex numbers: a spring layout if it comes out clear, and otherwise a circle."""
    n = len(linked)
    circle = -np.exp(-2j * np.pi * (np.arange(n) + 0.5 * (n == 4) - 0.25 * (n == 3)) / n)
    layouts = [circle]
    if (
        3 <= n <= MAX_LABELLED_STATES
        and n - 1 <= linked.sum() / 2 <= 1.5 * n
        and linked.sum(axis=1).std() > 0
    ):
        import networkx as nx

        graph = nx.from_numpy_array(linked)
        hops = np.minimum(nx.floyd_warshall_numpy(graph), n / 2 if not nx.is_connected(graph) else n)
        places = nx.kamada_kawai_layout(graph, dist={i: dict(enumerate(row)) for i, row in enumerate(hops)})
        z = np.array([complex(*places[state]) for state in range(n)])
        z *= np.exp(-0.5j * np.angle((z**2).sum()))  # its longest way across lies level
        layouts.insert(0, -z if z[0].real > z[-1].real else z)
    for z in layouts:
        gaps = np.abs(z[:, None] - z)[~np.eye(n, dtype=bool)]
        closest = gaps.min(initial=2)
        if z is not circle and (gaps.max() > 6.5 * closest or _hides_a_state(z, linked, closest)):
            continue
        break
    return np.asarray(z / closest)


def _hides_a_state(z: np.ndarray, linked: np.ndarray, closest: float) -> bool:
    """Whether some link runs through a third state."""
    i, j = np.nonzero(linked)
    detour = np.abs(z[i, None] - z) + np.abs(z[j, None] - z) - np.abs(z[i] - z[j])[:, None]
    return bool(((detour < 0.2 * closest).sum(axis=1) > 2).any())


def _free_direction(neighbours: np.ndarray) -> float:
    """The direction furthest from all of a state's links, upwards if there is a choice."""
    directions = np.linspace(-math.pi, math.pi, 24, endpoint=False)
    apart = np.abs(np.angle(np.exp(1j * directions)[:, None] / neighbours)).min(axis=1, initial=math.pi)
    return float(directions[np.argmax(np.minimum(apart, 1.5) + 0.2 * np.sin(directions))])


def levels(heights: Value, n: int, **style: Any) -> Layer:
    """A level mark over each of n states' bars."""
    at = np.arange(n)
    return Segments(
        at - 0.46, heights, at + 0.46, heights, **{"width": 3, "color": "exact", "dash": "dash", **style}
    )


def state_panel(
    chain: mc.MarkovChain, layers: Sequence[Layer], label: str, top: float, title: str = ""
) -> Panel:
    """Axes for a bar over each state."""
    n = len(chain.states)
    ticks = {float(state): chain.states[state][:12] for state in range(0, n, math.ceil(n / 10))}
    x, y = Axis("state", (-0.6, n - 0.4), ticks=ticks), Axis(label, (0, min(1.3 * top, 1.05)))
    return Panel("bars", layers, x, y, title)
