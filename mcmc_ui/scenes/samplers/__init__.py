"""The page of better samplers."""

from mcmc_ui.scenes.samplers import dimension, race, replay
from mcmc_ui.scenes.samplers.settings import SamplerSettings
from mcmc_ui.topic import Topic

TOPIC = Topic(
    "samplers",
    SamplerSettings,
    [replay.VIEW, race.VIEW, dimension.EFFICIENCY_VIEW, dimension.ACCEPTANCE_VIEW],
)
