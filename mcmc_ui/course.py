"""The topics in teaching order. A topic's code is imported only when its page is opened."""

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from mcmc_ui import DASHBOARD
from mcmc_ui.topic import Topic

LECTURES_SCRIPT = DASHBOARD / "pages" / "lectures.py"


@dataclass(frozen=True)
class Chapter:
    slug: str
    section: str
    title: str
    sentence: str
    leads_on: str  # why a student would now want the next chapter

    @property
    def name(self) -> str:
        return self.slug.replace("-", "_")

    @property
    def script(self) -> Path:
        return DASHBOARD / "pages" / f"{self.name}.py"

    @property
    def folder(self) -> Path:
        return Path(__file__).parent / "scenes" / self.name

    @property
    def topic(self) -> Topic:
        return import_module(f"mcmc_ui.scenes.{self.name}").TOPIC


_CHAPTERS = (
    Chapter(
        "monte-carlo",
        "Monte Carlo",
        "Monte Carlo integration",
        "Average over random draws to estimate an integral.",
        "All of this needs draws from p. What if you can only work out its height?",
    ),
    Chapter(
        "rejection",
        "Monte Carlo",
        "Rejection sampling",
        "Throw darts under an envelope, and keep those under the target.",
        "Most darts are thrown away. Could every draw be put to use?",
    ),
    Chapter(
        "importance",
        "Monte Carlo",
        "Importance sampling",
        "Draw from an easy distribution, and correct with weights.",
        "In many dimensions no fixed proposal fits. Let each draw depend on the last.",
    ),
    Chapter(
        "markov-chains",
        "Markov chains",
        "Finite Markov chains",
        "A random walk between states can forget where it began.",
        "A chain can be built to settle on any distribution you choose.",
    ),
    Chapter(
        "metropolis-hastings",
        "Markov chains",
        "Metropolis-Hastings",
        "Propose a move, then accept it or stay where you are.",
        "With several variables, you can update one at a time and never reject.",
    ),
    Chapter(
        "gibbs",
        "Markov chains",
        "Gibbs sampling",
        "Draw one coordinate at a time, given all the others.",
        "Both samplers crawl on narrow or separated targets. Better ones exist.",
    ),
    Chapter(
        "samplers",
        "Markov chains",
        "Better samplers",
        "Slices, gradients and temperatures carry a chain further.",
        "In a model with many variables, a graph tells Gibbs which few matter.",
    ),
    Chapter(
        "bayes-nets",
        "Graphical models",
        "Bayesian networks",
        "Infer hidden causes from evidence by sampling a network.",
        "The hidden variables can also be labels, one for each data point.",
    ),
    Chapter(
        "gmm",
        "Graphical models",
        "Gaussian mixtures",
        "Find clusters by redrawing each point's label in turn.",
        "Give each pixel a label that likes to match its neighbours, and noise melts away.",
    ),
    Chapter(
        "mrf",
        "Graphical models",
        "MRF denoising",
        "Clean a picture by redrawing each pixel given its neighbours.",
        "Connect every unit to every other, and learn the weights from data.",
    ),
    Chapter(
        "boltzmann",
        "Boltzmann machines",
        "Boltzmann machine",
        "A network of on-off units visits low-energy states most often.",
        "With links only between two layers, a whole layer can be drawn at once.",
    ),
    Chapter(
        "rbm",
        "Boltzmann machines",
        "Restricted Boltzmann machine",
        "Learn from data with a short Markov chain in every update.",
        "The hidden units' activity is data too. Train another RBM on it.",
    ),
    Chapter(
        "dbn",
        "Boltzmann machines",
        "Deep belief network",
        "Stack RBMs layer by layer, then dream digits from the top.",
        "",
    ),
)
CHAPTERS = {chapter.slug: chapter for chapter in _CHAPTERS}
