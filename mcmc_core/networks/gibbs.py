"""Gibbs sampling on a network: several chains, each redrawing one node or block at a time.

The chains start far apart. If they then disagree, or if zeros in the tables keep them from reaching every
possible state, their shares estimate nothing and are not offered as estimates.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from mcmc_core import checks
from mcmc_core.arrays import Floats, Ints
from mcmc_core.diagnostics import convergence
from mcmc_core.diagnostics.verdict import ENOUGH_ESS, RHAT_UNMIXED, Diagnosis, Verdict, diagnose
from mcmc_core.errors import InputError
from mcmc_core.lazy import cached_property
from mcmc_core.networks.network import BayesNet, Marginals, Observed
from mcmc_core.networks.run import NetworkRun
from mcmc_core.networks.starts import starting_states
from mcmc_core.networks.sweep import Schedule, run_sweeps, schedule
from mcmc_core.networks.ties import Blocking, Group, choose_blocks
from mcmc_core.randomness import Seed, streams

MAX_GIBBS_LOOKUPS = 1_000_000_000  # in the tables, over all sweeps of all chains
BURN_IN_SHARE = 0.1  # of the counted sweeps, run before them


@dataclass(frozen=True, eq=False)
class NetworkGibbsRun(NetworkRun):
    """Every chain's state after each sweep, with the uniform number behind each node's new state."""

    starts: Ints  # (chain, node)
    draws: Ints  # (chain, sweep, node), burn-in included
    u: Floats  # (chain, sweep, node); unused for observed nodes
    burn_in: int
    blocking: Blocking
    schedule: Schedule

    @property
    def blocks(self) -> list[list[str]]:
        """The names of the nodes that are drawn together, in the order of a sweep."""
        return [[self.net.names[node] for node in block] for block in self.blocking.blocks]

    @cached_property
    def samples(self) -> Ints:
        """The chains take turns, sweep by sweep."""
        return np.asfortranarray(self.draws[:, self.burn_in :].swapaxes(0, 1).reshape(-1, len(self.net)))

    @cached_property
    def weights(self) -> Floats:
        return np.ones(len(self.samples))

    def indicator(self, node: int, state: int) -> Floats:
        """(chain, sweep) after the burn-in: 1 where the node has the state."""
        return np.equal(self.samples[:, node].reshape(-1, len(self.draws)).T, state).astype(float, order="C")

    def chain_frequencies(self, node: int) -> Floats:
        """(chain, state): each chain's own raw shares."""
        return np.transpose(
            [self.indicator(node, state).mean(axis=1) for state in range(self.net.sizes[node])]
        )

    def chain_running(self, node: int, state: int, n_sweeps: Ints) -> Floats:
        """(count, chain): each chain's raw share of a state in its first so many counted sweeps."""
        sums = np.pad(self.indicator(node, state).cumsum(axis=1), ((0, 0), (1, 0)))
        return sums[:, n_sweeps].T / np.where(n_sweeps > 0, n_sweeps, np.nan)[:, None]

    def diagnosis(self, name: str, state: str, exact: Marginals | None = None) -> Diagnosis:
        """The full diagnostics of one marginal. Its estimate is the run's, so NaN if that has not mixed."""
        node = self.net.number(name)
        values = self.indicator(node, self.net.observe({name: state})[node])
        found = diagnose(values, exact[name][state] if exact else None, f"P({name} = {state})")
        return replace(found, estimate=self.estimates[name][state]) if name in self.estimates else found

    def stretches(self, n_sweeps: int, chain: int = 0, first: int = 0) -> Floats:
        """(sweep, node, 2): the stretch of [0, 1) that u fell in. Its length is the chance of that draw."""
        chain = checks.count("chain", chain, 0, len(self.u) - 1)
        first = checks.count("first", first, 0, self.u.shape[1] - 1)
        u = self.u[chain, first : first + checks.count("n_sweeps", n_sweeps)]
        start = self.draws[chain, first - 1] if first else self.starts[chain]
        stretches = np.zeros((*u.shape, 2))
        _run_chain(self.schedule, start, u, np.empty(u.shape, dtype=np.uint8), stretches)
        return stretches

    @cached_property
    def mixing(self) -> dict[int, Floats]:
        """For each free node, two rows: its states' R-hats, and their effective sample sizes."""
        mixing = {}
        for node in self.free:
            size = self.net.sizes[node]
            if size == 2:  # each state is the other's mirror image
                mixing[node] = np.transpose([_mixing(self.indicator(node, 0))] * 2)
            else:
                mixing[node] = np.transpose([_mixing(self.indicator(node, state)) for state in range(size)])
        return mixing

    @cached_property
    def ess(self) -> float:
        """The effective sample size of the slowest marginal."""
        n = len(self.samples)
        return float(np.fmin.reduce([n, *(size for _, sizes in self.mixing.values() for size in sizes)]))

    @cached_property
    def verdict(self) -> Verdict:
        single = len(self.blocking.blocks) == len(self.free) and self.blocking.loose
        remedy = (
            "Update the tied nodes together." if single else "Draw more samples, or use likelihood weighting."
        )
        for group in self.blocking.trapped:
            return Verdict(
                "stuck",
                f"The sampler has not mixed, and never will: zeros in the tables tie {self._list(group)}, "
                f"so changing one node at a time cannot reach all their possible states. {remedy}",
            )
        rhat, node = max(((np.fmax.reduce([1, *r]), i) for i, (r, _) in self.mixing.items()), default=(1, 0))
        if rhat > RHAT_UNMIXED:
            figure = f" (R-hat {rhat:.2f})" if math.isfinite(rhat) else ""
            return Verdict(
                "unmixed",
                f"The sampler has not mixed: the chains disagree about {self._list([node])}{figure}. "
                + remedy,
            )
        if frozen := [node for node in self.blocking.loose if self.frequencies[node].max() == 1]:
            return Verdict(
                "stuck",
                f"The sampler may not have mixed: {self._list(frozen)} never changed in any chain, "
                f"and a tie to another node may be the cause. {remedy}",
            )
        worth = f"the {len(self.samples):,} samples are worth at least {self.ess:,.0f} independent ones"
        for group in self.blocking.unproven:
            return Verdict(
                "few",
                f"This run cannot be trusted: zeros in the tables tie {self._list(group)}. They are too "
                "many to update together, so all the chains may miss some states. Try likelihood weighting.",
            )
        if self.ess < ENOUGH_ESS:
            worth = worth.replace("at least", "only")
            return Verdict(
                "few", f"This run is too small to trust: {worth}, and {ENOUGH_ESS} are wanted. {remedy}"
            )
        return Verdict("trusted", f"Nothing looks wrong: the chains agree (R-hat {rhat:.2f}), and {worth}.")

    def _usual_errors(self, node: int) -> tuple[Floats, float]:
        p, (_, sizes) = self.frequencies[node], self.mixing[node]
        return np.sqrt(p * (1 - p) / np.where(np.isnan(sizes), self.ess, sizes)), 1 / self.ess

    def _list(self, nodes: Group | list[int]) -> str:
        names = [self.net.names[node] for node in nodes[:4]]
        *others, last = names if len(nodes) <= 4 else [*names[:3], f"{len(nodes) - 3} more nodes"]
        return f"{', '.join(others)} and {last}" if others else last


def sample_gibbs(
    net: BayesNet,
    observed: Observed,
    n_samples: int,
    n_chains: int,
    block_ties: bool,
    rng: Seed,
    progress: Callable[[float], object] | None,
) -> NetworkGibbsRun:
    """``n_samples`` counted sweeps, shared among the chains and rounded up to a whole number for each."""
    start_stream, *chain_streams = streams(rng, 1 + n_chains)
    starts = starting_states(net, observed, n_chains, start_stream)
    factors = net.factors(observed)
    blocking = choose_blocks(factors, net.sizes, block_ties)
    sweep = schedule(
        [(b, [factors[i] for i in net.tables_that_mention(b)]) for b in blocking.blocks], net.sizes
    )

    n_counted = math.ceil(n_samples / n_chains)
    burn_in = math.ceil(BURN_IN_SHARE * n_counted)
    if sweep.work * n_samples > MAX_GIBBS_LOOKUPS:
        raise InputError(
            f"One Gibbs sweep of this network takes {sweep.work:,} look-ups in its tables. "
            f"Ask for at most {MAX_GIBBS_LOOKUPS // sweep.work:,} samples."
        )
    u = np.empty((n_chains, burn_in + n_counted, len(net)))
    draws = np.empty(u.shape, dtype=np.uint8)
    for chain, stream in enumerate(chain_streams):
        _run_chain(sweep, starts[chain], stream.random(out=u[chain]), draws[chain], np.empty((0, 0, 2)))
        if progress:
            progress((chain + 1) / n_chains)
    return NetworkGibbsRun(net, observed, "gibbs", starts, draws, u, burn_in, blocking, sweep)


def _mixing(indicator: Floats) -> tuple[float, float]:
    """R-hat and the effective sample size; NaN for a state that never came or went."""
    halves = convergence.split(indicator)
    if halves.shape[1] < 2 or halves.min() == halves.max():
        return math.nan, math.nan
    if not convergence.moved(halves):  # each chain froze, and not all in the same state
        return math.inf, math.nan
    return convergence.plain_rhat(halves), convergence.effective_size(halves)


def _run_chain(sweep: Schedule, start: Ints, u: Floats, draws: Ints, stretches: Floats) -> None:
    x = start.astype(np.uint32)
    run_sweeps(sweep.steps, sweep.terms, sweep.links, sweep.values.copy(), x, u, draws, stretches)
