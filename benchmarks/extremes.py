"""Every view with each number at its largest, and with all of them at once, through Python."""

import time
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from mcmc_core import InputError
from mcmc_ui.course import CHAPTERS
from mcmc_ui.result import compute
from mcmc_ui.settings import Number, controls


@dataclass(frozen=True)
class Trial:
    slug: str
    settings: dict[str, Any]
    seconds: float
    payload: int | None  # None if it was refused


def trial(slug: str, settings: dict[str, Any]) -> Trial:
    topic, started = CHAPTERS[slug].topic, time.perf_counter()
    try:
        payload = len(compute(topic, topic.parse(settings)[0]).scene)
    except InputError:
        payload = None
    return Trial(slug, settings, time.perf_counter() - started, payload)


def trials(slug: str) -> Iterator[Trial]:
    topic = CHAPTERS[slug].topic
    known = controls(topic.settings)
    for view in topic.views:
        trial(slug, {"view": view.key})  # compiles the view's kernels
        names = topic.active(topic.parse({"view": view.key})[0])
        largest = {name: control.high for name in names if isinstance(control := known[name], Number)}
        sizes = {name: high for name, high in largest.items() if known[name].whole}  # type: ignore[attr-defined]
        for changes in [*({name: high} for name, high in largest.items()), sizes]:
            yield trial(slug, {"view": view.key} | changes)


def rows(slugs: Collection[str]) -> Iterator[Sequence[str]]:
    yield "Page", "Cases", "Slowest", "Its settings", "Largest payload", "Slowest refusal"
    for slug in slugs:
        done = list(trials(slug))
        slowest = max(done, key=lambda one: one.seconds)
        refusals = [one.seconds for one in done if one.payload is None]
        yield (
            f"/{slug}",
            str(len(done)),
            f"{slowest.seconds:.1f} s",
            ", ".join(f"{name}={value}" for name, value in slowest.settings.items() if name != "seed"),
            f"{max(one.payload or 0 for one in done) / 1e6:.1f} MB",
            f"{max(refusals):.2f} s" if refusals else "",
        )
