"""The record of a run on a lattice: the picture after every sweep, and one pixel's updates in full."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mcmc_core.arrays import Bools, Floats, Ints
from mcmc_core.checks import count
from mcmc_core.lattice.pixels import Image, as_image
from mcmc_core.lazy import cached_property


def no_votes(shape: tuple[int, ...], n_voters: int) -> Ints:
    """Zeros, of the narrowest type in which ``majority`` can count."""
    return np.zeros(shape, np.min_scalar_type(2 * n_voters + 1))


def majority(votes: Ints, n_voters: int, last_is_dark: Ints | Bools) -> Bools:
    """Where most voters are dark. The last one settles a tie."""
    return 2 * votes + last_is_dark > n_voters


@dataclass(frozen=True, eq=False)
class PixelUpdates:
    """What one pixel met at its turn in each sweep: ``value`` is +1 where ``u < p_plus``.

    A random scan may pick the pixel several times in a sweep, and then the last is recorded; or not at
    all, and then ``visited`` is False and only ``value`` has a meaning.
    """

    pixel: tuple[int, int]
    observed: int
    visited: Bools  # (sweep,)
    neighbours: Ints  # (sweep, 4): up, left, right, down; 0 beyond the edge
    field: Floats  # (sweep,): h + beta * sum of neighbours + eta * observed
    p_plus: Floats  # (sweep,)
    u: Floats  # (sweep,)
    value: Ints  # (sweep,)


@dataclass(frozen=True, eq=False)
class LatticeRun:
    """Frame 0 is the start, and frame t is the picture after t sweeps. Frames after ``burn_in`` vote."""

    shape: tuple[int, int]
    frames: NDArray[np.uint8]  # (frame, byte): row after row, eight pixels to a byte, with 1 for +1
    energy: Floats  # (frame,)
    temperature: Floats  # (sweep,)
    burn_in: int
    watched: PixelUpdates

    @property
    def n_sweeps(self) -> int:
        return len(self.frames) - 1

    @property
    def n_pixels(self) -> int:
        return self.shape[0] * self.shape[1]

    def image(self, frame: int = -1) -> Image:
        """The picture after ``frame`` sweeps; by default the last."""
        frame = count("frame", frame, -len(self.frames), self.n_sweeps)
        return 2 * self._is_dark(frame).view(np.int8) - 1

    def dark_frames(self, stop: int | None = None) -> Bools:
        """The frames before ``stop`` unpacked, as (frame, row, column): True for +1."""
        return (
            np.unpackbits(self.frames[:stop], axis=1, count=self.n_pixels).view(bool).reshape(-1, *self.shape)
        )

    @cached_property
    def p_plus(self) -> Floats:
        """The share of voting frames in which each pixel is +1: the estimate of P(x_i = +1 | y)."""
        return self._votes / (self.n_sweeps - self.burn_in)

    @property
    def estimate(self) -> Image:
        """Each pixel's majority vote. The last frame settles a tie."""
        return 2 * majority(self._votes, self.n_sweeps - self.burn_in, self._is_dark(-1)).view(np.int8) - 1

    @property
    def uncertainty(self) -> Floats:
        """The probability, under the model, that each pixel's vote is wrong: from 0 to 1/2."""
        return np.minimum(self.p_plus, 1 - self.p_plus)

    @property
    def magnetisation(self) -> Floats:
        """The mean pixel of each frame, from -1 to +1."""
        return 2 * np.bitwise_count(self.frames).sum(axis=1) / self.n_pixels - 1

    def errors(self, clean: ArrayLike) -> Floats:
        """The share of each frame's pixels that differ from ``clean``."""
        truth = np.packbits(as_image("clean", clean, self.shape) > 0)
        return np.bitwise_count(self.frames ^ truth).sum(axis=1) / self.n_pixels

    def vote_errors(self, clean: ArrayLike) -> Floats:
        """The same for the vote so far, at each frame after the burn-in."""
        truth = as_image("clean", clean, self.shape) > 0
        wrong = [
            np.count_nonzero(majority(votes, n, self._is_dark(self.burn_in + n)) != truth)
            for votes, n in self._tallies()
        ]
        return np.array(wrong) / self.n_pixels

    def running_p_plus(self, every: int = 1) -> Iterator[tuple[int, Floats]]:
        """(frame, ``p_plus`` so far) for the first voting frame, each ``every``-th after it, and the last."""
        every = count("every", every)
        return (
            (self.burn_in + n, votes / n)
            for votes, n in self._tallies()
            if (n - 1) % every == 0 or self.burn_in + n == self.n_sweeps
        )

    @cached_property
    def _votes(self) -> Ints:
        *_, (votes, _) = self._tallies()
        return votes

    def _is_dark(self, frame: int) -> NDArray[np.uint8]:
        return np.unpackbits(self.frames[frame], count=self.n_pixels).reshape(self.shape)

    def _tallies(self) -> Iterator[tuple[Ints, int]]:
        """The votes for +1 and the number of voters, frame by frame. The array is reused."""
        votes = no_votes(self.shape, self.n_sweeps - self.burn_in)
        for frame in range(self.burn_in + 1, self.n_sweeps + 1):
            votes += self._is_dark(frame)
            yield votes, frame - self.burn_in
