"""The settings of the mixture page."""

from dataclasses import dataclass
from typing import Any

import mcmc_core as mc
from mcmc_core.datasets.mixtures import KNOWN_MIXTURES
from mcmc_core.mixtures.data import MAX_COMPONENTS, MAX_DIMENSIONS
from mcmc_core.readers.grid import TABLE_SUFFIXES
from mcmc_ui.scenes.gmm.runs import METHODS, NO_CLASSES, own_table, points_of
from mcmc_ui.scenes.table_preview import decimal_choice, header_choice
from mcmc_ui.settings import Settings, Upload, choice, choices, mistake, number, rows, slider, text, upload
from mcmc_ui.topic import Button

MAX_ADDED = 200
MAX_PAGE_SWEEPS = 2000
DATA = {
    "lecture": "The lecture's two Gaussians",
    "unequal": "Unequal sizes, 90/10",
    "overlapping": "Three that overlap",
    "stretched": "Two stretched clusters",
    "line": "One dimension",
    "faithful": "Old Faithful",
    "iris": "Iris flowers",
    "eight": "Eight points; click for more",
    "upload": "My own table",
}
_STARTS = {
    "auto": "Automatic",
    "random": "Random labels",
    "spread": "From k-means",
    "mixed": "Half of the chains each way",
}
_FROM_DATA = ("columns", "classes", "across", "up", "added", "chain")


def _uploading(s: Any) -> bool:
    return s.data == "upload"


def _has_file(s: Any) -> bool:
    return _uploading(s) and s.file is not None


def _has_prior(s: Any) -> bool:
    return s.method in ("collapsed", "uncollapsed")


def _samples(s: Any) -> bool:
    return s.method != "em"


def _may_have_many_columns(s: Any) -> bool:
    return s.data == "iris" or (_has_file(s) and len(s.columns) not in (1, 2))


def _suited_to_data(s: Any) -> dict[str, int]:
    n_components = 3 if s.data in ("overlapping", "line", "iris") else 2
    # Where clusters overlap much, their sizes settle slowly.
    return {"n_components": n_components, "n_sweeps": 400 if s.data in ("unequal", "overlapping") else 100}


def _number_columns(s: Any) -> dict[str, str]:
    return {name: name for name in mc.numeric_columns(own_table(s), identifiers=True)}


def _class_columns(s: Any) -> dict[str, str]:
    return {"": "Automatic", NO_CLASSES: "None"} | {name: name for name in own_table(s)}


def _axes(s: Any) -> dict[str, str]:
    names = points_of(s).names
    if len(names) <= 2:
        return {"": "Automatic"}
    unchosen = "The first other column" if s.across or s.up else "Principal component"
    return {"": unchosen} | {name: name for name in names}


def _chains(s: Any) -> dict[str, str]:
    return {"": "The best"} | {str(chain): f"Chain {chain}" for chain in range(1, s.n_chains + 1)}


def _axis(label: str) -> Any:
    help = (
        "Every column is clustered; this only chooses the picture. With neither axis chosen, it shows the "
        "principal components: the two directions in which the points vary most."
    )
    return choice("", _axes, label, help, when=_may_have_many_columns, display=True)


def _prior(default: float, low: float, high: float, label: str, help: str) -> Any:
    return slider(default, low, high, label, help, log=True, when=_has_prior)


@dataclass(frozen=True)
class MixtureSettings(Settings):
    data: str = choice(
        "lecture", DATA, "Data", "The points to cluster.", then=_suited_to_data, resets=_FROM_DATA
    )
    n_points: int = slider(
        1000,
        10,
        50_000,
        "Points",
        "How many points to draw.",
        log=True,
        when=lambda s: s.data in KNOWN_MIXTURES,
    )
    file: Upload | None = upload(
        "Your table",
        "One row for each point and one column for each measurement.",
        TABLE_SUFFIXES,
        when=_uploading,
        resets=(*_FROM_DATA, "header", "decimal", "sheet"),
    )
    columns: tuple[str, ...] = choices(
        (),
        _number_columns,
        "Columns",
        f"The measurements to cluster. Automatic takes the first {MAX_DIMENSIONS} that vary and are not IDs.",
        MAX_DIMENSIONS,
        when=_has_file,
        resets=("across", "up"),
    )
    classes: str = choice(
        "",
        _class_columns,
        "True classes",
        "A column to score the clusters against. The sampler never sees it.",
        when=_has_file,
    )
    header: str = header_choice(when=_has_file, resets=_FROM_DATA)
    decimal: str = decimal_choice(when=_has_file)
    sheet: str = text(
        "",
        "Sheet",
        "The name of the sheet to read.",
        placeholder="the fullest",
        when=lambda s: _has_file(s) and s.file.name.lower().endswith(".xlsx"),
        resets=_FROM_DATA,
    )
    added: tuple[tuple[float, ...], ...] = rows(
        "Added points", "number", MAX_ADDED, (1, 2), when=lambda s: s.data not in ("upload", "iris")
    )
    across: str = _axis("Across")
    up: str = _axis("Up")

    method: str = choice(
        "collapsed", METHODS, "Method", "How the labels are found. How it works compares them."
    )
    sampler: str = choice(
        "collapsed",
        {key: name for key, name in METHODS.items() if key in ("collapsed", "uncollapsed")},
        "Sampler",
        "Both draw from the same posterior.",
    )
    n_components: int = slider(2, 1, MAX_COMPONENTS, "Components K", "How many clusters to look for.")
    n_sweeps: int = slider(
        100,
        10,
        MAX_PAGE_SWEEPS,
        "Sweeps",
        "A sweep redraws every label once. For EM, the most iterations.",
        log=True,
    )
    n_chains: int = slider(
        4,
        1,
        8,
        "Chains",
        "Independent runs, of which the best is replayed. For EM, the starts.",
        when=lambda s: s.method != "plugin",
        resets=("chain",),
    )
    chain: str = choice("", _chains, "Chain shown", "Replay another chain than the best.", when=_has_prior)
    burn_in: int = slider(
        50, 0, 90, "Burn-in, %", "The share of the sweeps that the vote ignores.", step=5, when=_samples
    )
    start: str = choice(
        "auto",
        _STARTS,
        "First labels",
        "Automatic is random, but on large data or your own table half of the chains may start from k-means.",
        when=_samples,
    )
    detail: int = number(
        1,
        1,
        MAX_PAGE_SWEEPS,
        "Sweep shown point by point",
        "Its first points each get a step of their own.",
        when=_samples,
        display=True,
    )
    alpha: float = _prior(
        1.0, 0.01, 100, "Prior α", "Imagined points in each cluster. Large values even out sizes."
    )
    kappa: float = _prior(
        0.01, 0.001, 100, "Prior κ₀", "Imagined points that pull each mean to the data's centre."
    )
    spread: float = _prior(
        1.0, 0.01, 10, "Prior spread", "How wide clusters are expected to be. Less is tighter."
    )
    firmness: float = _prior(
        2.0, 2, 1000, "Prior ν₀ − D", "Imagined points behind that expected width. More holds it more firmly."
    )
    unaligned: bool = mistake(
        "Average without aligning",
        "Average whatever each chain calls cluster 1, and likewise the others.",
        display=True,
    )

    extra: tuple[tuple[float, ...], ...] = rows("Added points", "number", 6, (2, 2))
    n_long: int = slider(400, 50, 3000, "Sweeps", "The error falls with the square root of this.", log=True)


DATA_CONTROLS: tuple[str | Button, ...] = (
    "data",
    "n_points",
    "file",
    "columns",
    "classes",
    "across",
    "up",
    Button("Remove the added points", {"added": ()}, when=lambda s: bool(s.added)),
)
FILE_CONTROLS = ("header", "decimal", "sheet")
PRIOR_CONTROLS = ("alpha", "kappa", "spread", "firmness")
