"""Gaussian mixtures: labels redrawn point by point, label switching, rival methods, and an exact check."""

from mcmc_ui.scenes.gmm import exact, labels, methods, switching
from mcmc_ui.scenes.gmm.settings import MixtureSettings
from mcmc_ui.topic import Topic

TOPIC = Topic("gmm", MixtureSettings, [labels.VIEW, switching.VIEW, methods.VIEW, exact.VIEW])
