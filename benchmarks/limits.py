"""Files, formulas and links at the limits and past them, through Python and under a memory cap."""

import gzip
import io
import zipfile
from collections.abc import Collection, Iterator, Sequence
from typing import Any

import numpy as np
import openpyxl
from PIL import Image

from benchmarks.extremes import trial
from benchmarks.watch import capped_memory
from mcmc_ui.settings import Upload

MEMORY_CAP = 1_500 * 2**20

Case = tuple[str, str, dict[str, Any]]  # page, what it is given, settings


def _table(values: np.ndarray, style: str = "%.3f") -> Upload:
    np.savetxt(file := io.BytesIO(), values, style, ",")
    return Upload.of("table.csv", file.getvalue())


def _workbook(values: np.ndarray) -> Upload:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in values.round(3).tolist():
        sheet.append(row)
    book.save(file := io.BytesIO())
    return Upload.of("table.xlsx", file.getvalue())


def _picture(side: int, kind: str) -> Upload:
    Image.radial_gradient("L").resize((side, side)).convert("RGB").save(file := io.BytesIO(), kind)
    return Upload.of(f"picture.{kind}", file.getvalue())


def _network(n_nodes: int) -> Upload:
    """A chain of binary nodes."""
    lines = [f"variable n{i} {{ type discrete [ 2 ] {{ a, b }}; }}" for i in range(n_nodes)]
    lines += ["probability ( n0 ) { table 0.4, 0.6; }"]
    lines += [f"probability ( n{i} | n{i - 1} ) {{ (a) 0.8, 0.2; (b) 0.3, 0.7; }}" for i in range(1, n_nodes)]
    return Upload.of("chain.bif", "\n".join(["network chain {}", *lines]).encode())


def _archive(name: str, member: str) -> Upload:
    """A small file that unpacks to 300 MB."""
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(member, bytes(300_000_000))
    return Upload.of(name, file.getvalue())


def _cases() -> Iterator[Case]:
    rng = np.random.default_rng(1)
    points, check = {"data": "upload"}, {"view": "check"}
    few_sweeps = points | {"n_sweeps": 10, "n_chains": 2}
    yield "gmm", "1,000,000 points", few_sweeps | {"file": _table(rng.normal(size=(10**6, 2)))}
    yield "gmm", "a workbook of 100,000 points", points | {"file": _workbook(rng.normal(size=(10**5, 2)))}
    yield "gmm", "2,000,000 points", points | {"file": _table(rng.normal(size=(2 * 10**6, 2)))}
    yield "gmm", "a workbook that unpacks to 300 MB", points | {"file": _archive("a.xlsx", "xl/workbook.xml")}
    yield "metropolis-hastings", "1,000,000 draws", check | {"draws_file": _table(rng.normal(size=10**6))}
    yield "gibbs", "1,000,000 draws", check | {"draws_file": _table(rng.normal(size=(10**6, 2)))}
    for n_rows in (6_000, 10_000):
        file = _table(rng.integers(2, size=(n_rows, 784)), "%d")
        yield "rbm", f"{n_rows:,} rows of 784 units", points | {"file": file, "n_epochs": 10}
    saved = {"view": "dream", "source": "file", "model_file": _archive("model.npz", "W.npy")}
    yield "rbm", "a model that unpacks to 300 MB", saved
    for n_states in (300, 1_500):
        file = _table(rng.dirichlet(np.ones(n_states), n_states), "%.9f")
        yield "markov-chains", f"{n_states:,} states", {"chain": "file", "file": file}
    for n_nodes in (2_000, 20_000):
        yield "bayes-nets", f"{n_nodes:,} nodes", {"network": "file", "file": _network(n_nodes)}
    packed = Upload.of("network.bif.gz", gzip.compress(bytes(300_000_000)))
    yield "bayes-nets", "a file that unpacks to 300 MB", {"network": "file", "file": packed}
    for side, kind in ((8_000, "jpeg"), (8_000, "png"), (10_000, "png")):
        what = f"a {kind.upper()} of {side**2 // 10**6} million pixels"
        yield "mrf", what, {"picture": "upload", "file": _picture(side, kind)}
    for slug, bell, wave in ("metropolis-hastings", "x^2", "x^3"), ("gibbs", "x^2-y^2", "x*y"):
        ripples = "+".join(f"sin({7 * k}{wave})" for k in range(1, 60))
        yield slug, "a formula of 59 ripples", {"target": "formula", "formula": f"exp(-{bell}+({ripples})/9)"}


def rows(slugs: Collection[str]) -> Iterator[Sequence[str]]:
    yield "Page", "Given", "Outcome", "Time", "Longest stall", "Memory"
    for slug, given, settings in _cases():
        if slug in slugs:
            trial(slug, {"view": settings.get("view", "")})  # loads the page's modules and kernels
            with capped_memory(MEMORY_CAP):
                done = trial(slug, settings)
            outcome, cost = "refused" if done.refusal else "drawn", done.cost
            times = (f"{seconds:.2f} s" for seconds in (cost.seconds, cost.stall))
            yield f"/{slug}", given, outcome, *times, f"{cost.memory / 1e6:.0f} MB"
