from mcmc_ui.page import show
from mcmc_ui.scenes.gibbs import TOPIC

show(TOPIC)
