"""How an RBM is trained: the method, its sizes and its schedule."""

import math
from dataclasses import dataclass

from mcmc_core import checks
from mcmc_core.boltzmann.enumeration import MAX_EXACT_UNITS, exact_work
from mcmc_core.errors import InputError

METHODS = ("cd", "growing", "pcd", "exact")
GROWING_K = (1, 3, 5, 7, 9)  # each for a fifth of the training

MAX_K = 50
MAX_EPOCHS = 50_000
MAX_BATCH = 2_000  # rows in a batch, and persistent chains
MAX_RATE = 10.0
MAX_MOMENTUM = 0.99
MAX_WEIGHT_DECAY = 1.0
MAX_TRAINING_WORK = 3e12  # in multiplications: about a minute

_DEFAULT_UPDATES = 3_000
# What other work costs, counted in the multiplications of a matrix product.
CALL_COST = 1e6
UNIT_COST = 150
EXACT_TERM_COST = 100


@dataclass(frozen=True)
class Recipe:
    """The checked settings of one training run, with every default filled in."""

    method: str
    k: int
    n_epochs: int
    n_batches: int  # in an epoch, of nearly equal size
    n_chains: int
    rate: float
    decay: bool
    momentum: float
    weight_decay: float

    @property
    def n_updates(self) -> int:
        return self.n_epochs * self.n_batches

    @property
    def label(self) -> str:
        """The method's usual name."""
        names = {"cd": f"CD-{self.k}", "pcd": f"Persistent CD-{self.k}", "exact": "Exact gradient"}
        return names.get(self.method, "CD, k = 1, 3, 5, 7, 9")

    def k_at(self, update: int) -> int:
        """The number of block Gibbs steps in an update, counted from 0."""
        return GROWING_K[len(GROWING_K) * update // self.n_updates] if self.method == "growing" else self.k

    def rate_at(self, update: int) -> float:
        """The learning rate of an update. With decay it falls in a straight line to 0."""
        return self.rate * (1 - update / self.n_updates) if self.decay else self.rate

    def work(self, n_rows: int, n_visible: int, n_hidden: int) -> float:
        """A rough count of the multiplications in the whole run."""
        per_row = 2 * n_visible * n_hidden + UNIT_COST * (n_visible + n_hidden)
        batch = n_rows / self.n_batches
        if self.method == "exact":
            negative = 5 * CALL_COST + EXACT_TERM_COST * exact_work(n_visible, n_hidden)
        else:
            k = sum(GROWING_K) / len(GROWING_K) if self.method == "growing" else self.k
            negative = k * (CALL_COST + per_row * (self.n_chains if self.method == "pcd" else batch))
        return self.n_updates * (CALL_COST + per_row * batch + 20 * n_visible * n_hidden + negative)


def default_rate(n_visible: int, n_hidden: int) -> float:
    """0.1, or less in a large model, where one update moves the energy through many weights at once."""
    return round(min(0.1, 20 / max(n_visible, n_hidden)), 3)


def make_recipe(
    n_rows: int,
    n_visible: int,
    n_hidden: int,
    *,
    method: str = "pcd",
    k: int = 1,
    n_epochs: int | None = None,
    batch_size: int = 32,
    n_chains: int = 100,
    rate: float | None = None,
    decay: bool = True,
    momentum: float = 0.5,
    weight_decay: float = 0.0,
    **unknown: object,
) -> Recipe:
    """Check the settings and fill in the defaults. The default number of epochs makes about 3,000 updates."""
    if unknown:
        raise InputError(f"There is no setting called {next(iter(unknown))!r}. See help(mc.train_rbm).")
    method = checks.one_of("method", method, METHODS)
    batch_size = checks.count("batch_size", batch_size, high=MAX_BATCH)
    n_batches = math.ceil(n_rows / batch_size)
    if n_epochs is None:
        n_epochs = math.ceil(_DEFAULT_UPDATES / n_batches)
    recipe = Recipe(
        method=method,
        k=checks.count("k", k, high=MAX_K),
        n_epochs=checks.count("n_epochs", n_epochs, high=MAX_EPOCHS),
        n_batches=n_batches,
        n_chains=checks.count("n_chains", n_chains, high=MAX_BATCH),
        rate=checks.positive("rate", default_rate(n_visible, n_hidden) if rate is None else rate, MAX_RATE),
        decay=checks.flag("decay", decay),
        momentum=checks.real("momentum", momentum, 0, MAX_MOMENTUM),
        weight_decay=checks.real("weight_decay", weight_decay, 0, MAX_WEIGHT_DECAY),
    )
    if method == "exact" and min(n_visible, n_hidden) > MAX_EXACT_UNITS:
        raise InputError(
            f"The exact gradient needs a layer of at most {MAX_EXACT_UNITS} units. "
            "Use fewer hidden units, or another method."
        )
    excess = recipe.work(n_rows, n_visible, n_hidden) / MAX_TRAINING_WORK
    if excess > 1:
        raise InputError(
            f"This training is {excess:,.2f} times as long as the limit. "
            f"Use fewer epochs{', ' if method == 'exact' else ', a smaller k, '}or fewer hidden units."
        )
    return recipe
