from mcmc_ui.page import show
from mcmc_ui.scenes.mrf import TOPIC

show(TOPIC)
