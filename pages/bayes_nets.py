from mcmc_ui.page import show
from mcmc_ui.scenes.bayes_nets import TOPIC

show(TOPIC)
