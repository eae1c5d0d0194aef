from mcmc_ui.page import show
from mcmc_ui.scenes.markov_chains import TOPIC

show(TOPIC)
