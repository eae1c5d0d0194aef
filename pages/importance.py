from mcmc_ui.page import show
from mcmc_ui.scenes.importance import TOPIC

show(TOPIC)
