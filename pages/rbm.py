from mcmc_ui.page import show
from mcmc_ui.scenes.rbm import TOPIC

show(TOPIC)
