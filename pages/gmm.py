from mcmc_ui.page import show
from mcmc_ui.scenes.gmm import TOPIC

show(TOPIC)
