"""Denoising with a Markov random field."""

from mcmc_ui.scenes.mrf import denoise, draw, error_map, methods, prior
from mcmc_ui.scenes.mrf.settings import MrfSettings
from mcmc_ui.topic import Topic

TOPIC = Topic("mrf", MrfSettings, [denoise.VIEW, draw.VIEW, methods.VIEW, error_map.VIEW, prior.VIEW])
