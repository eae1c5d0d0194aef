"""How large a job may be."""

MAX_DRAWS = 10_000_000  # in one run, times the dimension; a run keeps about 40 bytes for each
MAX_REPEATED_DRAWS = 50_000_000  # runs times draws, in an experiment that keeps only summaries
MAX_REPEATED_WORK = 6e9  # additions spent on formulas in such an experiment: a few seconds
MAX_RUNS = 10_000
MAX_DIMENSIONS = 100_000

CHUNK = 16_384  # draws handled at once: few enough to stay in the processor's cache
