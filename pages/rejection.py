from mcmc_ui.page import show
from mcmc_ui.scenes.rejection import TOPIC

show(TOPIC)
