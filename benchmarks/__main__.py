"""``python -m benchmarks [samplers] [pages] [extremes] [launch]``: tables of all, or of those named."""

import os
import sys

# One thread for us and for every peer. This must come before NumPy and JAX are imported.
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", MKL_NUM_THREADS="1", NUMBA_NUM_THREADS="1")
os.environ["XLA_FLAGS"] = "--xla_cpu_multi_thread_eigen=false intra_op_parallelism_threads=1"

from benchmarks import extremes, launch, pages, race

PARTS = {"samplers": race.rows, "pages": pages.rows, "extremes": extremes.rows, "launch": launch.rows}

if unknown := set(sys.argv[1:]) - set(PARTS):
    sys.exit(f"There is no benchmark {', '.join(unknown)}. Choose from {', '.join(PARTS)}.")
for part in sys.argv[1:] or PARTS:
    for number, row in enumerate(PARTS[part]()):
        print(f"| {' | '.join(row)} |" + ("" if number else "\n" + "|---" * len(row) + "|"), flush=True)
    print()
