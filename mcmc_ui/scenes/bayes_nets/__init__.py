"""Bayesian networks."""

from mcmc_ui.scenes.bayes_nets import errors, sampling
from mcmc_ui.scenes.bayes_nets.settings import NetworkSettings
from mcmc_ui.topic import Topic

TOPIC = Topic("bayes-nets", NetworkSettings, [sampling.VIEW, errors.VIEW])
