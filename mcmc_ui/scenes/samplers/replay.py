"""The view of one sampler: its mechanism on the target, with a close-up and the trace beside it."""

from collections.abc import Callable
from typing import Any

import numpy as np

from mcmc_core.samplers import adaptive, evolution, hamiltonian, langevin, leapfrog, no_u_turn, tempering
from mcmc_core.samplers.slice import slice_loop
from mcmc_ui.player import Axis, Caption, Layer, Line, Panel, PerStep, Pick, Points, Scene, span
from mcmc_ui.scenes.chain_diagnostics import padded, show_diagnostics, verdict_note
from mcmc_ui.scenes.plane_choice import PLANE_BELOW, show_plane_target
from mcmc_ui.scenes.samplers import ladder, pucks, slices, walks
from mcmc_ui.scenes.samplers.advice import further_notes, remedy_for
from mcmc_ui.scenes.samplers.film import Mechanism
from mcmc_ui.scenes.samplers.runs import one_numbers, run_one, warm_up_of
from mcmc_ui.scenes.samplers.settings import SAMPLERS, TARGET_CONTROLS, TARGET_MORE
from mcmc_ui.scenes.samplers.stage import Stage, start_at
from mcmc_ui.topic import Note, View

_MECHANISMS: dict[str, Callable[[Any, Stage, int], Mechanism]] = {
    "slice": slices.replay,
    "adaptive": walks.adaptive,
    "evolution": walks.evolution,
    "tempering": ladder.replay,
    "mala": walks.langevin,
    "hmc": pucks.hamiltonian,
    "nuts": pucks.no_u_turn,
}
_SOURCES: dict[str, tuple[Callable[..., Any], ...]] = {
    "slice": (slice_loop,),
    "adaptive": (adaptive.adaptive_loop, adaptive.learn_covariance),
    "evolution": (evolution.evolution_loop,),
    "tempering": (tempering.tempering_loop,),
    "mala": (langevin.mala_loop, langevin.drift),
    "hmc": (hamiltonian.hmc_loop, leapfrog.leapfrog),
    "nuts": (no_u_turn.nuts_loop, no_u_turn.new_half, leapfrog.leapfrog),
}


def scene(s: Any, result: Any) -> Scene:
    run, warm_up = result[0], warm_up_of(s)
    stage = Stage(run.target, run.starts, room=0.2 if s.sampler == "tempering" else 0.0)
    shown = _MECHANISMS[s.sampler](run, stage, s.slow_from)
    film, early = shown.film, "adapting" if run.n_adapt else "burn-in"
    here = np.vstack([run.starts[:1], run.current[0, film.step] if shown.here is None else shown.here])
    layers = [
        stage.left_out(run.draws[:, :warm_up], film.ends[:warm_up], early * (warm_up > 0)),
        stage.cloud(run.draws[:, warm_up:], film.ends[warm_up:], "accepted", "draws"),
        *shown.layers,
        Points(*stage.moving(here), 6, outline="paper"),
    ]
    panels = [stage.panel("main", layers, phone_height=330), shown.side, _trace(run, shown, warm_up, early)]
    unit = "Generation" if s.sampler == "evolution" else "Step"
    opening = Caption(
        f"{SAMPLERS[s.sampler]} starts at {stage.text('here')}. Step forward to watch each move."
    )
    return Scene(
        [*panels, shown.below] if shown.below else panels,
        n_steps=len(film.step),
        captions=[
            opening,
            *(Caption(f"{unit} <<n>><<early>>: {c.words}", c.formula, c.color) for c in shown.captions),
        ],
        caption=np.r_[0, 1 + shown.caption],
        slots={
            **shown.slots,
            **stage.slots(here=here),
            "n": PerStep(film.step + 1),
            "early": Pick(("", f" ({early})"), PerStep(film.step < warm_up)),
        },
        grid="main side / below trace" if shown.below else "main side / main trace",
        phone_grid="main / below / side / trace" if shown.below else "main / side / trace",
        widths=(3, 2),
        heights=(1.25, 1),
        step_name="frame",
        description=f"{SAMPLERS[s.sampler]}, move by move, with its draws on the target and their trace.",
    )


def _trace(run: Any, shown: Mechanism, warm_up: int, early: str) -> Panel:
    steps, chain = np.arange(1, run.n_steps + 1), run.draws[0]
    layers: list[Layer] = [span(0, warm_up, name=early * (warm_up > 0))]
    for values, name, color in zip(chain.T, run.names, ("accepted", "series6"), strict=False):
        layers.append(
            Line(steps, values, width=1, born=shown.film.ends, color=color, opacity=0.85, name=name)
        )
    title = "Trace of member 1" if run.n_chains > 1 else "Trace"
    across = Axis("generation" if run.n_chains > 1 else "step", (0, run.n_steps))
    return Panel("trace", [*layers, *shown.trace], across, Axis(range=padded(chain)), title, phone_height=170)


def notes(s: Any, result: Any) -> list[Note]:
    remedy, button = remedy_for(s, *result)
    return [verdict_note(result[1].verdict(remedy), button), *further_notes(s, *result)]


def diagnostics(s: Any, result: Any) -> None:
    review = result[1]
    show_diagnostics(review.diagnoses, verdict=review.verdict(remedy_for(s, *result)[0]))


def table(s: Any, result: Any) -> Any:
    frame = result[0].to_dataframe()
    frame.insert(2, "kept", frame["step"] > warm_up_of(s))
    return frame


VIEW = View(
    key="one",
    title="One sampler",
    run=run_one,
    scene=scene,
    numbers=one_numbers,
    notes=notes,
    data=table,
    controls=(
        "sampler",
        *TARGET_CONTROLS,
        "n_steps",
        "tuned",
        "step_size",
        "n_leapfrog",
        "n_rungs",
        "hottest",
        "population",
        "spread_out",
    ),
    more=("slow_from", "warm_up", "goal", "jitter", "max_depth", *TARGET_MORE),
    below=PLANE_BELOW,
    on_pointer=lambda s, result, click: start_at(result[0].target, click),
    preview=lambda s: show_plane_target(s, None),
    diagnostics=diagnostics,
    source=lambda s: _SOURCES[s.sampler],
)
