from mcmc_ui.page import show
from mcmc_ui.scenes.boltzmann import TOPIC

show(TOPIC)
