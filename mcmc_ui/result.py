"""From settings to all that a page shows of them. Nothing here needs a running dashboard."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from mcmc_core import Comparison
from mcmc_ui.cache import remember, require_uploads
from mcmc_ui.player.wire import encode
from mcmc_ui.settings import Settings, Toggle, controls
from mcmc_ui.topic import Note, Topic


@dataclass(frozen=True)
class Result:
    settings: Any  # the effective ones
    run: Any
    numbers: Mapping[str, Comparison]
    notes: Sequence[Note]
    scene: bytes
    n_steps: int


def compute(topic: Topic, settings: Settings, progress: Callable[..., None] | None = None) -> Result:
    """Run the settings' view, or fetch it from the cache. Raises ``InputError`` for what cannot be run."""
    view = topic.view(settings)
    shown, computed = topic.effective(settings), topic.effective(settings, for_run=True)
    require_uploads(shown)

    def report(share: float, so_far: Any = None) -> None:
        if progress:
            progress(share, partial(view.interim, so_far) if view.interim and so_far is not None else None)

    reports = {"progress": report} if "progress" in inspect.signature(view.run).parameters else {}

    def build() -> Result:
        run = remember((view.run, computed), lambda: view.run(computed, **reports))
        scene = view.scene(shown, run)
        notes = view.notes(shown, run) if view.notes else ()
        return Result(
            shown, run, view.numbers(shown, run), notes, encode(scene, _warning(shown)), scene.n_steps
        )

    # The run is counted again here, with all that the scene has made it derive: either entry may go first.
    return remember((view.scene, shown), build)


def _warning(settings: Settings) -> str:
    mistakes = [
        control.label[0].lower() + control.label[1:]
        for name, control in controls(settings).items()
        if isinstance(control, Toggle) and control.mistake and getattr(settings, name)
    ]
    return f"Wrong on purpose: {'; '.join(mistakes)}" if mistakes else ""
