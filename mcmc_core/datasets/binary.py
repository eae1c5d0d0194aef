"""Tables of 0 and 1 for Boltzmann machines: the lecture's movies, bars and stripes, digits and XOR."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import as_file, files
from typing import Any

import numpy as np

from mcmc_core import checks
from mcmc_core.arrays import Floats, Ints
from mcmc_core.boltzmann.rbm import RBM, checked_image_shape, checked_names
from mcmc_core.boltzmann.units import all_states, binary_rows
from mcmc_core.errors import InputError
from mcmc_core.randomness import Seed, generator

MAX_BARS_SIDE = 10

_MOVIES = ("Harry Potter", "Avatar", "LOTR 3", "Gladiator", "Titanic", "Glitter")
_VIEWERS = {
    "Alice": "111000",
    "Bob": "101000",
    "Carol": "111000",
    "David": "001110",
    "Eric": "001100",
    "Fred": "001110",
}
_LETTERS = {"T": "111 010 010 010", "C": "111 100 100 111"}


@dataclass(frozen=True, eq=False)
class BinaryTable:
    """``rows`` of 0 and 1, with whatever is known about them. It can stand wherever an array can."""

    rows: Floats
    names: tuple[str, ...] | None = None  # of the columns
    row_names: tuple[str, ...] | None = None
    image_shape: tuple[int, int] | None = None
    labels: Ints | None = None
    note: str = ""  # what was changed or left out when the table was read

    def __post_init__(self) -> None:
        checked: dict[str, Any] = {"rows": binary_rows("rows", self.rows)}
        n_rows, n_columns = checked["rows"].shape
        for field, n in (("names", n_columns), ("row_names", n_rows)):
            if (names := getattr(self, field)) is not None:
                checked[field] = checked_names(field, names, n)
        if self.image_shape is not None:
            checked["image_shape"] = checked_image_shape(self.image_shape, n_columns)
        if self.labels is not None:
            labels = checks.sequence("labels", self.labels, n_rows)
            if len(labels) != n_rows or not all(map(np.isscalar, labels)):
                raise InputError(f"labels must have one number or name for each of the {n_rows:,} rows.")
            checked["labels"] = np.array(labels)
        checks.text("note", self.note)
        vars(self).update(checked)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        return np.array(self.rows, dtype=dtype, copy=copy)

    def __len__(self) -> int:
        return len(self.rows)

    def split(self, share: float = 0.2, rng: Seed = 0) -> tuple["BinaryTable", "BinaryTable"]:
        """The rows to train on, and a random ``share`` of rows to hold out."""
        n_held_out = round(checks.real("share", share, 0, 1) * len(self))
        if not 0 < n_held_out < len(self):
            raise InputError(
                f"Holding out {share:.0%} of {len(self)} rows leaves one part empty. Choose another share."
            )
        order = generator(rng).permutation(len(self))
        return self._take(np.sort(order[n_held_out:])), self._take(np.sort(order[:n_held_out]))

    def _take(self, chosen: Ints) -> "BinaryTable":
        return replace(
            self,
            rows=self.rows[chosen],
            row_names=None if self.row_names is None else tuple(self.row_names[i] for i in chosen),
            labels=None if self.labels is None else self.labels[chosen],
        )


def movie_table() -> BinaryTable:
    """Which of six movies each of the lecture's six viewers likes (after Edwin Chen, 2011)."""
    return BinaryTable(_bits(_VIEWERS.values()), names=_MOVIES, row_names=tuple(_VIEWERS))


def lecture_movie_rbm() -> RBM:
    """The weights that the lecture prints, with the biases of the same run (Edwin Chen, 2011)."""
    W = [[4.97, -7.09], [2.27, -5.18], [4.11, 2.52], [-4.01, 6.75], [-5.6, 3.25], [-2.92, -2.82]]
    b = [-0.82602559, -1.84023877, 3.92321075, 0.10316995, -0.97646029, -4.44685751]
    return RBM(W, b, [1.57007782, -0.19041546], names=_MOVIES)


def bars_and_stripes(side: int = 4) -> BinaryTable:
    """Each square picture made of whole rows or of whole columns, once: 30 pictures for a side of 4."""
    side = checks.count("side", side, 2, MAX_BARS_SIDE)
    lines = all_states(side)
    stripes, bars = np.repeat(lines, side, axis=1), np.tile(lines[1:-1], side)  # blank and full are both
    return BinaryTable(np.vstack([stripes, bars]), image_shape=(side, side))


def binary_digits() -> BinaryTable:
    """1,797 handwritten 8x8 digits (Alpaydin and Kaynak 1998). A pixel is on if at least half is ink."""
    table = _digits()
    return BinaryTable(
        (table[:, :64] >= 8).astype(np.float64), image_shape=(8, 8), labels=table[:, 64].copy()
    )


def xor_table() -> BinaryTable:
    """Two bits and their exclusive or. Any two columns are independent, so pairs alone tell nothing."""
    bits = all_states(2)
    return BinaryTable(np.column_stack([bits, bits.sum(axis=1) % 2]), names=("A", "B", "A xor B"))


def letter_patterns() -> BinaryTable:
    """Two letters of 4x3 pixels that agree on half of them, so that Hebb's rule can store both."""
    return BinaryTable(_bits(_LETTERS.values()), row_names=tuple(_LETTERS), image_shape=(4, 3))


def _bits(rows: Iterable[str]) -> Floats:
    return np.array([[float(bit) for bit in row.replace(" ", "")] for row in rows])


@cache
def _digits() -> Ints:
    with as_file(files("mcmc_core.datasets") / "data" / "digits.csv.gz") as path:
        return np.loadtxt(path, delimiter=",", dtype=np.int64)
