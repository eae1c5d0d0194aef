from mcmc_ui.page import show
from mcmc_ui.scenes.samplers import TOPIC

show(TOPIC)
