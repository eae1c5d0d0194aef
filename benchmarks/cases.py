"""What the pages are measured on: every view's defaults, large sizes, and inputs never tuned on."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from scipy.ndimage import gaussian_filter

from mcmc_ui.course import CHAPTERS


@dataclass(frozen=True)
class Case:
    slug: str
    name: str
    settings: dict[str, Any] = field(default_factory=dict)
    upload: Path | None = None


def cases(folder: Path) -> Iterator[Case]:
    others = list(_others(folder))
    for slug, chapter in CHAPTERS.items():
        yield from (Case(slug, view.title, {"view": view.key}) for view in chapter.topic.views)
        yield from (case for case in others if case.slug == slug)


def _others(folder: Path) -> Iterator[Case]:
    rng = np.random.default_rng(1)
    table, picture = folder / "points.csv", folder / "blobs.png"
    np.savetxt(table, rng.normal(size=(10_000, 2)) + 4 * rng.integers(2, size=(10_000, 1)), delimiter=",")
    Image.fromarray(gaussian_filter(rng.normal(size=(512, 512)), 12) > 0).save(picture)
    np.savetxt(table.with_stem("warm"), rng.normal(size=(50, 2)), delimiter=",")
    Image.radial_gradient("L").save(picture.with_stem("warm"))
    typed = {"target": "formula", "formula": "(2 + cos(5x)) / (1 + (x - 3)^6)"}
    yield Case("monte-carlo", "*100,000 darts*", {"n_darts": 100_000})
    yield Case("rejection", "*100,000 darts*", {"n_darts": 100_000})
    yield Case("rejection", "*a typed formula*", typed | {"proposal": "cauchy"})
    yield Case("importance", "*100,000 draws*", {"n_draws": 100_000})
    yield Case("markov-chains", "*100,000 steps*", {"chain": "bottleneck", "n_steps": 100_000})
    yield Case("metropolis-hastings", "*100,000 steps*", {"n_steps": 100_000})
    yield Case("metropolis-hastings", "*a typed formula*", typed | {"sigma": 1})
    yield Case("gibbs", "*10,000 sweeps*", {"n_sweeps": 10_000})
    yield Case("gibbs", "*a typed formula*", {"target": "formula", "formula": "exp(-x^4 - y^4 + 3*x*y)"})
    yield Case("bayes-nets", "*Asia, 100,000 sweeps*", {"network": "asia", "n_samples": 100_000})
    yield Case("gmm", "*10,000 uploaded points*", {"data": "upload"}, table)
    yield Case("mrf", "*an uploaded 512x512 picture*", {"picture": "upload"}, picture)
    yield Case(
        "boltzmann", "*12 units, 10,000 sweeps*", {"network": "random", "n_units": 12, "n_sweeps": 10_000}
    )
    yield Case("rbm", "*digits*", {"data": "digits", "n_hidden": 16})
