"""Rejection sampling."""

from mcmc_ui.scenes.rejection import darts, dimension
from mcmc_ui.scenes.rejection.settings import RejectionSettings
from mcmc_ui.topic import Topic

TOPIC = Topic("rejection", RejectionSettings, [darts.VIEW, dimension.VIEW])
