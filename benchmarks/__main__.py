"""``python -m benchmarks [races] [pages] [extremes] [limits] [launch] [/page ...]``: all, or some."""

import os
import sys

# One thread for us and for every peer. This must come before NumPy and JAX are imported.
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", MKL_NUM_THREADS="1", NUMBA_NUM_THREADS="1")
os.environ["XLA_FLAGS"] = "--xla_cpu_multi_thread_eigen=false intra_op_parallelism_threads=1"

from benchmarks import extremes, launch, limits, pages, race
from mcmc_ui.course import CHAPTERS

slugs = [slug for slug in CHAPTERS if f"/{slug}" in sys.argv] or list(CHAPTERS)
parts = {
    "races": race.rows(),
    "pages": pages.rows(slugs),
    "extremes": extremes.rows(slugs),
    "limits": limits.rows(slugs),
    "launch": launch.rows(slugs),
}
if unknown := set(sys.argv[1:]) - {*parts, *(f"/{slug}" for slug in slugs)}:
    sys.exit(f"There is no benchmark or page {', '.join(unknown)}. {__doc__}")
for part in [part for part in parts if part in sys.argv] or parts:
    for number, row in enumerate(parts[part]):
        print(f"| {' | '.join(row)} |" + ("" if number else "\n" + "|---" * len(row) + "|"), flush=True)
    print()
