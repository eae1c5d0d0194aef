"""Finite Markov chains."""

from mcmc_ui.scenes.markov_chains import balance, crowd, walker
from mcmc_ui.scenes.markov_chains.settings import ChainSettings
from mcmc_ui.topic import Topic

TOPIC = Topic("markov-chains", ChainSettings, [walker.VIEW, crowd.CROWD, crowd.CONVERGENCE, balance.VIEW])
