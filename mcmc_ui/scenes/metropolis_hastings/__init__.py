"""The Metropolis-Hastings page."""

from mcmc_ui.scenes.check_draws import check_view
from mcmc_ui.scenes.metropolis_hastings import mistakes, race, several, sweep, walk
from mcmc_ui.scenes.metropolis_hastings.runs import run_check
from mcmc_ui.scenes.metropolis_hastings.settings import MetropolisSettings
from mcmc_ui.scenes.target_choice import TARGET_CONTROLS, TARGET_MORE, show_target
from mcmc_ui.topic import Topic

_CHECK = check_view(run_check, (*TARGET_CONTROLS, "example"), TARGET_MORE, show_target)

TOPIC = Topic(
    "metropolis-hastings",
    MetropolisSettings,
    [walk.VIEW, several.VIEW, race.VIEW, sweep.VIEW, mistakes.VIEW, _CHECK],
)
