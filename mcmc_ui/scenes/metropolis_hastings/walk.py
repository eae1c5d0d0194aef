"""The central view: one chain, step by step."""

from typing import Any

import numpy as np

import mcmc_core as mc
from mcmc_core.accept import accepts
from mcmc_core.metropolis.proposals import log_hastings, move
from mcmc_core.metropolis.sampler import metropolis_loop
from mcmc_ui.player import Axis, Line, Panel, PerStep, Pick, Points, Scene
from mcmc_ui.scenes.chain_diagnostics import show_diagnostics
from mcmc_ui.scenes.metropolis_hastings import advice, pictures
from mcmc_ui.scenes.metropolis_hastings.captions import narration
from mcmc_ui.scenes.metropolis_hastings.runs import lengths, run_walk, walk_numbers
from mcmc_ui.scenes.repeats import repeats_notes, repeats_scene, repeats_table, show_repeats_have_no_trace
from mcmc_ui.scenes.target_choice import TARGET_CONTROLS, TARGET_MORE, show_target
from mcmc_ui.topic import Note, View

_N_RECENT = 30
PROBLEM = (*TARGET_CONTROLS, "proposal", "drift", "centre")
COMMON: dict[str, Any] = {
    "preview": show_target,
    "remedy": advice.way_out,
    "source": (metropolis_loop, accepts, move, log_hastings),
}


def scene(s: Any, result: Any) -> Scene:
    if s.repeat:
        return repeats_scene(result, f"the {s.moment}")
    run, burn_in = result[0], lengths(s)[1]
    frame = pictures.Frame.of(run.target, run.starts).with_room_for([run], burn_in)
    counted = run.counted(burn_in)
    warming_up = PerStep(np.arange(run.n_steps + 1) <= burn_in)
    layers = [
        frame.histogram(run, ~counted, color="muted", shown=warming_up),
        frame.histogram(run, counted, name="draws"),
        *frame.target_layers(),
        pictures.proposal_shape(frame, run),
        Points(frame.inside(run.starts[0]), 0.0, 7, "triangle", color="highlight", name="start"),
        *pictures.move_layers(frame, run),
    ]
    panels = [
        frame.panel("target", layers, pointer="click", phone_height=250),
        pictures.trace(
            "trace", frame, [pictures.trace_line(frame, run)], run.n_steps, burn_in, title="Trace"
        ),
        _recent(frame, run),
    ]
    return Scene(
        panels,
        grid="target target / trace recent",
        phone_grid="target target / trace recent",
        widths=(1.7, 1),
        heights=(1.75, 1),
        description="The target density with a histogram of the chain's draws, and its trace beneath.",
        **narration(frame, run, burn_in),
    )


def _recent(frame: pictures.Frame, run: mc.MetropolisRun) -> Panel:
    """A close-up that slides along with the playhead, in which a rejection is a flat stretch."""
    steps, path = np.arange(run.n_steps + 1), frame.compact(pictures.path(run))
    proposed = frame.inside(run.proposed[0, :, 0])
    sliding: dict[str, Any] = {"dx": PerStep(-steps), "life": _N_RECENT + 1}
    twice, accepted = np.repeat(steps[1:], 2), PerStep(run.accepted[0])
    there_and_back = np.column_stack([proposed, path[1:]]).ravel()
    layers = [
        Line(twice, there_and_back, born=twice, width=1.2, color="rejected", name="rejected", **sliding),
        Line(steps, path, born=steps, width=3, color="accepted", **sliding),
        Points(
            0.0,
            PerStep(proposed),
            4.5,
            Pick(("cross", "circle"), accepted),
            color=Pick(("rejected", "accepted"), accepted),
        ),
    ]
    across = Axis("steps ago", (-_N_RECENT, 1), ticks={-ago: str(ago) for ago in range(0, _N_RECENT + 1, 10)})
    return Panel("recent", layers, across, Axis("x", frame.limits), "Close-up", phone_height=150)


def notes(s: Any, result: Any) -> list[Note]:
    return repeats_notes(result) + advice.setting_notes(s) if s.repeat else advice.run_notes(s, result)


def steps_table(s: Any, result: Any, thin: int = 1) -> Any:
    if s.repeat:
        return repeats_table(result)
    run = result[0]
    return run.to_dataframe().assign(counted=run.counted(lengths(s)[1], min(thin, run.n_steps)).ravel())


def diagnostics(s: Any, result: Any) -> None:
    if s.repeat:
        show_repeats_have_no_trace()
    else:
        show_diagnostics(result[1], advice.remedy(s, *result)[0])


VIEW = View(
    key="walk",
    title="One chain",
    run=run_walk,
    scene=scene,
    numbers=walk_numbers,
    data=steps_table,
    notes=notes,
    controls=(*PROBLEM, "sigma", "n_steps", "burn_in", "start", "repeat", "moment"),
    more=TARGET_MORE,
    on_pointer=advice.start_at,
    diagnostics=diagnostics,
    **COMMON,
)
