"""The frames of a replay.

A step has several phases, such as each leapfrog step of a path. A few steps are shown in slow motion, with a
frame for each phase. Every other step has one frame: its last phase, which shows the whole mechanism.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mcmc_ui.player import Caption, Layer, Panel, PerStep, Pick

_SLOW_FRAMES = 120
_MOST_ITEMS = 400_000  # of one layer, over all frames


class Film:
    """Frame ``f`` shows ``phase[f]`` of ``step[f]``, and is at position ``f + 1`` of the player."""

    def __init__(self, n_phases: np.ndarray, slow_from: int) -> None:
        first = min(slow_from, len(n_phases)) - 1
        slow = slice(first, first + 1 + int(np.searchsorted(n_phases[first:].cumsum(), _SLOW_FRAMES)))
        n_frames = np.ones(len(n_phases), dtype=int)
        n_frames[slow] = n_phases[slow]
        self.ends = n_frames.cumsum()  # the player's position when each step is complete
        self.step = np.repeat(np.arange(len(n_phases)), n_frames)
        self.positions = np.arange(1, len(self.step) + 1)
        self.is_last = self.positions == self.ends[self.step]
        self.phase = n_phases[self.step] - 1 - (self.ends[self.step] - self.positions)

    def each(self, values: ArrayLike) -> PerStep:
        """A value for each step, held through its frames."""
        return PerStep(np.asarray(values)[self.step])

    def stretches(self, first: np.ndarray, last: np.ndarray) -> tuple[np.ndarray, dict[str, Any]]:
        """Indices from ``first`` to ``last`` for each frame, and keywords that show each in its frame.

        A very long stretch is thinned, and keeps its ends.
        """
        counts = np.clip(last - first + 1, 0, _MOST_ITEMS // len(first))
        frame = np.repeat(np.arange(len(counts)), counts)
        place = np.arange(len(frame)) - (counts.cumsum() - counts)[frame]
        index = first[frame] + place * (last - first)[frame] // np.maximum(counts - 1, 1)[frame]
        return index, {"born": frame + 1, "life": 1}


@dataclass(frozen=True)
class Mechanism:
    """What one sampler adds to the stage. Its captions' words follow "Step 12: "."""

    film: Film
    layers: Sequence[Layer]
    side: Panel
    captions: Sequence[Caption]
    caption: np.ndarray  # for each frame
    slots: Mapping[str, Any]
    here: np.ndarray | None = None  # (frame, dim): the marked point, if not where the step began
    below: Panel | None = None  # under the target, in one dimension
    trace: Sequence[Layer] = ()


def outcome_of(accepted: np.ndarray) -> tuple[Pick, Pick]:
    """A proposal's colour and shape, from each frame's 0 (rejected), 1 (accepted) or 2 (undecided)."""
    index = PerStep(accepted)
    return Pick(("rejected", "accepted", "proposal"), index), Pick(("cross", "ring", "ring"), index)


def decisions(formula: Sequence[str], stay: str, move: str) -> list[Caption]:
    """The captions of a rejection and of an acceptance, which use the slots ``u`` and ``A``."""
    return [
        Caption(f"u = <<u>> > A = <<A>>: rejected, stay at {stay}", formula, "rejected"),
        Caption(f"u = <<u>> < A = <<A>>: accepted, move to {move}", formula, "accepted"),
    ]
