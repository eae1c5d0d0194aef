from mcmc_ui.page import show
from mcmc_ui.scenes.metropolis_hastings import TOPIC

show(TOPIC)
