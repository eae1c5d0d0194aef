from mcmc_ui.page import show
from mcmc_ui.scenes.dbn import TOPIC

show(TOPIC)
