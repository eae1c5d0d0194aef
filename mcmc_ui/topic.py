"""What a topic page is made of: its settings, and views that turn them into a run and a scene."""

import dataclasses
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from mcmc_core import Comparison, InputError, checks
from mcmc_ui.player import Scene
from mcmc_ui.settings import Changes, Settings, controls, parse


@dataclass(frozen=True)
class Button:
    """A button that changes settings. ``changes`` may be a function of the present settings.

    The entry "step" moves the playhead.
    """

    label: str
    changes: Changes | Callable[[Any], Changes]
    help: str = ""
    when: Callable[[Any], bool] | None = None


@dataclass(frozen=True)
class Note:
    """A plain-text sentence about the run, with a button for what to try."""

    text: str
    kind: Literal["good", "info", "warning", "bad"] = "info"
    button: Button | None = None


@dataclass(frozen=True)
class Pointer:
    """A click or a stroke in a panel. ``path`` is (point, 2), in data units; a click has one point."""

    panel: str
    path: np.ndarray

    @property
    def x(self) -> float:
        return float(self.path[0, 0])

    @property
    def y(self) -> float:
        return float(self.path[0, 1])


@dataclass(frozen=True, kw_only=True)
class View:
    """One activity of a page. The functions take ``(settings, run)``, where ``run = self.run(settings)``.

    ``run`` and ``numbers`` use only ``mcmc_core``, NumPy, SciPy and plain helpers, because their source
    becomes the exported script. If ``run`` has a ``progress=None`` parameter, the page passes a function
    ``progress(share_done, so_far=None)``, and shows the still Scene ``interim(so_far)`` meanwhile.
    """

    key: str
    title: str
    run: Callable[..., Any]
    scene: Callable[[Any, Any], Scene]
    numbers: Callable[[Any, Any], Mapping[str, Comparison]]
    data: Callable[[Any, Any], Any]  # the DataFrame that Export offers as CSV
    controls: Sequence[str | Button]  # in the sidebar, above the seed
    more: Sequence[str | Button] = ()  # in the sidebar, folded away
    below: Sequence[str | Button] = ()  # under the player: tables and other wide controls
    hidden: Sequence[str] = ()  # set by clicks and buttons alone
    seeded: bool = True
    notes: Callable[[Any, Any], Sequence[Note]] | None = None
    on_pointer: Callable[[Any, Any, Pointer], Changes] | None = None
    remedy: Callable[[Any, InputError], Button | None] | None = None
    interim: Callable[[Any], Scene] | None = None
    # The loops that How it works shows, or a function of the settings that picks them.
    source: Sequence[Callable[..., Any]] | Callable[[Any], Sequence[Callable[..., Any]]] = ()
    # These three draw with Streamlit. ``preview`` takes the settings alone, and shows even if the run fails.
    preview: Callable[[Any], object] | None = None
    extra: Callable[[Any, Any], object] | None = None
    diagnostics: Callable[[Any, Any], object] | None = None


@dataclass(frozen=True)
class Topic:
    """A page. ``slug`` is its address, and ``how.md`` in its package is its How it works."""

    slug: str
    settings: type[Settings]
    views: Sequence[View]

    def view(self, settings: Settings) -> View:
        return next((view for view in self.views if view.key == settings.view), self.views[0])

    def parse(self, raw: Changes, base: Settings | None = None) -> tuple[Any, dict[str, str]]:
        """Settings from a link, a lesson or a click, and the reason for each entry that was refused."""
        base = base or self.settings()
        settings, refused = parse(base, raw)
        try:
            checks.one_of("It", settings.view or self.views[0].key, [view.key for view in self.views])
        except InputError as error:
            refused["view"] = str(error)
            settings = dataclasses.replace(settings, view=base.view)
        return dataclasses.replace(settings, view=self.view(settings).key), refused

    def active(self, settings: Settings) -> list[str]:
        """The names of the settings that apply, given the view and the other settings."""
        view, known = self.view(settings), controls(settings)
        listed = ["view", *view.controls, *view.more, *view.below, *view.hidden, *(["seed"] * view.seeded)]
        names = list(dict.fromkeys(name for name in listed if isinstance(name, str)))
        # A control's condition must not depend on what another view was left showing.
        own = self.settings(**{name: getattr(settings, name) for name in names})
        return [name for name in names if (when := known[name].when) is None or when(own)]

    def effective(self, settings: Settings, for_run: bool = False) -> Any:
        """The settings with all that does not apply at its default, so that nothing unseen shapes a run."""
        known = controls(settings)
        names = (name for name in self.active(settings) if not (for_run and known[name].display))
        return self.settings(**{name: getattr(settings, name) for name in names})

    def written(self, settings: Settings) -> dict[str, Any]:
        """Each setting that applies, even at its default, so that a new default changes no old link."""
        known = controls(settings)
        return {name: known[name].write(getattr(settings, name)) for name in self.active(settings)}
