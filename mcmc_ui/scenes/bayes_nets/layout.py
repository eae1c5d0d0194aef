"""Laying a network out in layers, with every arrow pointing onwards (Sugiyama, Tagawa and Toda, 1981).

An arrow that skips layers gets a waypoint in each, so that it passes between the nodes. Each layer is then
sorted, again and again, by where its nodes' neighbours stand.
"""

import itertools
from dataclasses import dataclass

import numpy as np

import mcmc_core as mc

MAX_WAYPOINTS = 1_000  # with more, arrows run straight
MAX_UPRIGHT_LAYERS = 12  # a deeper network lies on its side, since a screen is wider than it is tall
HALF_BOX = np.array([0.44, 0.32])  # nodes stand at least 1 apart
WAYPOINT_WIDTH = 0.3


@dataclass(frozen=True)
class Layout:
    places: np.ndarray  # (node, 2), with y growing downwards
    strokes: np.ndarray  # (stroke, 4): x0, y0, x1, y1
    heads: np.ndarray  # whether a stroke ends at a node, and so has an arrowhead
    owners: np.ndarray  # the child whose table each stroke belongs to

    def node_at(self, x: float, y: float) -> int | None:
        distances = np.abs(self.places - (x, y)).max(axis=1)
        return int(distances.argmin()) if distances.min() < 0.5 else None


def lay_out(net: mc.BayesNet) -> Layout:
    depth = _depths(net)
    arrows = [(parent, child) for child, parents in enumerate(net.parents) for parent in parents]
    has_waypoints = sum(depth[child] - depth[parent] - 1 for parent, child in arrows) <= MAX_WAYPOINTS
    links: list[tuple[int, int]] = []
    owners: list[int] = []
    for parent, child in arrows:
        between = range(depth[parent] + 1, depth[child]) if has_waypoints else range(0)
        route = [parent, *range(len(depth), len(depth) + len(between)), child]
        depth += between
        links += itertools.pairwise(route)
        owners += [child] * (len(route) - 1)
    ends, layer = np.array(links, dtype=np.intp).reshape(-1, 2), np.array(depth)
    is_node = np.arange(len(layer)) < len(net)
    across = _spread(layer, ends, np.where(is_node, 1, WAYPOINT_WIDTH))
    upright = layer.max() < max(MAX_UPRIGHT_LAYERS, np.ptp(across))
    places = np.column_stack([across, layer] if upright else [1.25 * layer, 0.75 * across])

    # An arrow leaves through the far side of one box, and arrives at the near side of the next.
    start, end = places[ends[:, 0]], places[ends[:, 1]]
    onwards = HALF_BOX * ([0, 1] if upright else [1, 0])
    sideways = (HALF_BOX - onwards) * np.clip(end - start, -1, 1) / 2
    leaves, arrives = is_node[ends[:, :1]], is_node[ends[:, 1:]]
    between_layers = np.hstack([start + onwards + sideways * leaves, end - onwards - sideways * arrives])
    past_boxes = np.hstack([end - onwards, end + onwards])[~arrives[:, 0]]
    owner = np.array(owners, dtype=int)
    return Layout(
        places[: len(net)],
        np.vstack([between_layers, past_boxes]),
        np.r_[arrives[:, 0], np.zeros(len(past_boxes), dtype=bool)],
        np.r_[owner, owner[~arrives[:, 0]]],
    )


def _depths(net: mc.BayesNet) -> list[int]:
    """Each node's layer: below all its parents, and no further above its children than it need be."""
    depth: list[int] = []
    for parents in net.parents:
        depth.append(1 + max((depth[parent] for parent in parents), default=-1))
    for node in reversed(range(len(net))):
        if len(net.children[node]) >= max(len(net.parents[node]), 1):
            depth[node] = min(depth[child] for child in net.children[node]) - 1
    return depth


def _spread(layer: np.ndarray, links: np.ndarray, widths: np.ndarray) -> np.ndarray:
    """Each point's place within its layer, near the mean of its neighbours."""
    rows = [np.flatnonzero(layer == depth) for depth in np.unique(layer)]
    both_ways = np.vstack([links, links[:, ::-1]])
    links_of = [both_ways[layer[both_ways[:, 0]] == layer[row[0]]] for row in rows]
    place = np.zeros(len(layer))
    n_rounds = 12 if len(layer) < 500 else 4
    for turn in range(n_rounds):
        for row, own in list(zip(rows, links_of, strict=True))[:: -1 if turn % 2 else 1]:
            if turn < n_rounds - 2:  # look only at the layers just placed; the last rounds look both ways
                own = own[(layer[own[:, 1]] > layer[own[:, 0]]) == bool(turn % 2)]
            total, count = (np.bincount(own[:, 0], w, len(layer))[row] for w in (place[own[:, 1]], None))
            wanted = np.where(count > 0, total / np.maximum(count, 1), place[row])
            order = np.lexsort((place[row], wanted))
            packed = np.cumsum(widths[row[order]]) - widths[row[order]] / 2
            slack = wanted[order] - packed  # must not fall along the row, or two points would overlap
            level = (np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]) / 2
            place[row[order]] = packed + level
    return place
