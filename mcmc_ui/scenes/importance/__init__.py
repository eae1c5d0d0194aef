"""Importance sampling."""

from mcmc_ui.scenes.importance import dimension, rare, resample, weights
from mcmc_ui.scenes.importance.settings import ImportanceSettings
from mcmc_ui.topic import Topic

TOPIC = Topic("importance", ImportanceSettings, [weights.VIEW, resample.VIEW, rare.VIEW, dimension.VIEW])
