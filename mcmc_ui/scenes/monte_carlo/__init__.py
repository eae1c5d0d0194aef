"""Plain Monte Carlo integration."""

from mcmc_ui.scenes.monte_carlo import cauchy, expectation, grid, pi, rare
from mcmc_ui.scenes.monte_carlo.settings import MonteCarloSettings
from mcmc_ui.topic import Topic

TOPIC = Topic(
    "monte-carlo", MonteCarloSettings, [pi.VIEW, expectation.VIEW, grid.VIEW, rare.VIEW, cauchy.VIEW]
)
