"""Running several chains of a mixture sampler."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core import checks
from mcmc_core.errors import InputError
from mcmc_core.mixtures.collapsed import collapsed_chain
from mcmc_core.mixtures.data import MAX_COMPONENTS, standardise
from mcmc_core.mixtures.model import GaussianMixture
from mcmc_core.mixtures.plugin import plugin_chain
from mcmc_core.mixtures.prior import MixturePrior, belief_for
from mcmc_core.mixtures.run import MixtureRun
from mcmc_core.mixtures.starts import random_labels, spread_labels
from mcmc_core.mixtures.trace import N_DETAILED, Trace
from mcmc_core.mixtures.uncollapsed import uncollapsed_chain
from mcmc_core.randomness import Seed, streams

MAX_MIXTURE_CHAINS = 64
MAX_SWEEPS = 200_000  # of all chains together
MAX_LABELS = 200_000_000  # points x sweeps x chains
MAX_NUMBERS = 20_000_000  # recorded beside the labels

METHODS = {"collapsed": collapsed_chain, "uncollapsed": uncollapsed_chain, "plugin": plugin_chain}
STARTS = {"random": random_labels, "spread": spread_labels}


def gmm_gibbs(
    points: ArrayLike,
    n_components: int = 2,
    n_sweeps: int = 100,
    n_chains: int = 4,
    rng: Seed = None,
    *,
    method: str = "collapsed",
    prior: MixturePrior | None = None,
    burn_in: int | None = None,
    start: str = "auto",
    same_units: bool = False,
    names: Sequence[str] | None = None,
    progress: Callable[[float], object] | None = None,
) -> MixtureRun:
    """Sample the labels of ``points``, a (point, dim) array, by one of ``METHODS``.

    ``burn_in`` is half the sweeps unless given. ``start`` is "random" labels, "spread" (by k-means),
    "mixed" (chains take turns) or "auto". ``same_units`` scales all columns alike. ``progress`` is told
    the share of the work done.
    """
    run_chain = METHODS[checks.one_of("method", method, METHODS)]
    checks.one_of("start", start, ("auto", "mixed", *STARTS))
    checks.function("progress", progress, optional=True)
    data = standardise(points, names, same_units)
    n_points, dim = data.points.shape
    n_components, n_sweeps, n_chains = check_size(n_points, dim, n_components, n_sweeps, n_chains)
    burn_in = n_sweeps // 2 if burn_in is None else checks.count("The burn-in", burn_in, 0, n_sweeps - 1)
    belief = belief_for(prior, data, n_components)

    def report(chain: int, share: float) -> None:
        if progress:
            progress((chain + share) / n_chains)

    starts = _starts(start, method, n_points <= 2_000 and dim <= 2 and n_components <= 2, n_chains)
    first_labels, traces, parameters = [], [], []
    for chain, stream in enumerate(streams(rng, n_chains)):
        first_labels.append(STARTS[starts[chain]](data.standard, n_components, stream))
        trace = Trace.empty(n_sweeps, n_points, n_components, dim, partial(report, chain))
        run_chain(data.standard, first_labels[-1].copy(), belief, trace, stream)
        assert trace.parameters is not None
        traces.append(trace)
        parameters.append(trace.parameters.mapped(np.diag(data.scale), data.centre))
    return MixtureRun(
        method=method,
        data=data,
        prior=belief,
        burn_in=burn_in,
        starts=starts,
        first_labels=np.array(first_labels),
        all_labels=np.array([trace.sweeps.labels for trace in traces]),
        log_joint=np.array([belief.log_joint(trace.sweeps.clusters) for trace in traces]) + data.log_jacobian,
        parameters=GaussianMixture.stack(parameters),
        probabilities=np.array([trace.sweeps.probabilities for trace in traces]),
        uniforms=np.array([trace.sweeps.uniforms for trace in traces]),
        collapses=tuple(trace.collapse for trace in traces),
    )


def check_size(
    n_points: int, dim: int, n_components: int, n_sweeps: int, n_chains: int
) -> tuple[int, int, int]:
    """The numbers of components, sweeps and chains, if a run of that size is allowed."""
    n_components = checks.count("The number of components", n_components, high=MAX_COMPONENTS)
    n_sweeps = checks.count("The number of sweeps", n_sweeps, high=MAX_SWEEPS)
    n_chains = checks.count("The number of chains", n_chains, high=MAX_MIXTURE_CHAINS)
    numbers_per_sweep = n_components * (dim * dim + min(n_points, N_DETAILED))
    most = min(MAX_SWEEPS, MAX_LABELS // n_points, MAX_NUMBERS // numbers_per_sweep)
    if n_sweeps * n_chains > most:
        raise InputError(
            f"Sweeps × chains is {n_sweeps * n_chains:,}, and may be at most {most:,} for data of this size. "
            "Take fewer sweeps or fewer chains."
        )
    return n_components, n_sweeps, n_chains


def _starts(start: str, method: str, is_small: bool, n_chains: int) -> tuple[str, ...]:
    """From random labels all clusters look alike, and only chance sets them apart. Among many points that
    takes long, and with more clusters or columns it often ends in a poor mode."""
    if start == "auto":
        start = "random" if method == "plugin" or is_small else "mixed"
    return tuple(("spread", "random")[chain % 2] if start == "mixed" else start for chain in range(n_chains))
