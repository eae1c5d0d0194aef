from mcmc_ui.page import show
from mcmc_ui.scenes.monte_carlo import TOPIC

show(TOPIC)
