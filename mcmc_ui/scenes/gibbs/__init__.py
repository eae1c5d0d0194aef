"""The Gibbs sampling page."""

import dataclasses

from mcmc_ui.scenes.check_draws import check_view
from mcmc_ui.scenes.gibbs import efficiency, side_by_side
from mcmc_ui.scenes.gibbs.runs import run_check
from mcmc_ui.scenes.gibbs.settings import GibbsSettings
from mcmc_ui.scenes.plane_choice import PLANE_BELOW, PLANE_CONTROLS, PLANE_MORE, contours, show_plane_target
from mcmc_ui.topic import Topic

_CHECK = check_view(run_check, (*PLANE_CONTROLS, "example"), PLANE_MORE, show_plane_target, contours)

TOPIC = Topic(
    "gibbs",
    GibbsSettings,
    [
        side_by_side.VIEW,
        efficiency.CORRELATION_VIEW,
        efficiency.DIMENSION_VIEW,
        dataclasses.replace(_CHECK, below=PLANE_BELOW),
    ],
)
