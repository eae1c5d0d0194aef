"""Every view with each number at its largest, and with all of them at once.

All are run through Python. Each view's largest picture is then played in Chromium.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from benchmarks.dashboard import Server, Visit, chromium
from benchmarks.pages import first_plot, frames_a_second
from benchmarks.watch import Cost, watched
from mcmc_core import InputError
from mcmc_ui.course import CHAPTERS
from mcmc_ui.result import compute
from mcmc_ui.settings import Number, controls


@dataclass(frozen=True)
class Trial:
    settings: dict[str, Any]
    cost: Cost
    payload: int
    refusal: str


def trial(slug: str, settings: dict[str, Any]) -> Trial:
    topic = CHAPTERS[slug].topic
    parsed, refused = topic.parse(settings)
    assert not refused, refused
    with watched() as cost:
        try:
            payload, refusal = len(compute(topic, parsed).scene), ""
        except InputError as error:
            payload, refusal = 0, str(error)
    return Trial(settings, cost, payload, refusal)


def trials(slug: str, view: str) -> list[Trial]:
    topic = CHAPTERS[slug].topic
    known = controls(topic.settings)
    trial(slug, {"view": view})  # compiles the view's kernels
    names = topic.active(topic.parse({"view": view})[0])
    largest = {name: control.high for name in names if isinstance(control := known[name], Number)}
    sizes = {name: high for name, high in largest.items() if known[name].whole}  # type: ignore[attr-defined]
    singly = [{name: high} for name, high in largest.items()]
    return [trial(slug, {"view": view} | changes) for changes in [*singly, sizes, {}]]


def played(visit: Visit, slug: str, case: Trial) -> tuple[float, float | None]:
    visit.open(slug, view=case.settings["view"])  # loads the view's modules and kernels
    measured = first_plot(visit, visit.address(slug, **case.settings)), frames_a_second(visit)
    assert not visit.problems, visit.problems
    return measured


def rows(slugs: Collection[str]) -> Iterator[Sequence[str]]:
    yield (
        *("Page", "Cases", "Slowest", "Its settings", "Longest stall", "Slowest refusal"),
        *("Largest payload", "Slowest first plot", "Fewest frames a second"),
    )
    with Server() as server, chromium() as browser:
        visit = Visit(browser, server.url)
        for slug in slugs:
            by_view = [trials(slug, view.key) for view in CHAPTERS[slug].topic.views]
            largest = [max(cases, key=lambda one: one.payload) for cases in by_view]
            waits, rates = zip(*(played(visit, slug, case) for case in largest), strict=True)
            done = [one for cases in by_view for one in cases]
            slowest = max(done, key=lambda one: one.cost.seconds)
            refusals = [one.cost.seconds for one in done if one.refusal]
            yield (
                f"/{slug}",
                str(len(done)),
                f"{slowest.cost.seconds:.1f} s",
                ", ".join(f"{name}={value}" for name, value in slowest.settings.items() if name != "seed"),
                f"{max(one.cost.stall for one in done):.2f} s",
                f"{max(refusals):.2f} s" if refusals else "",
                f"{max(one.payload for one in done) / 1e6:.1f} MB",
                f"{max(waits):.1f} s",
                f"{min(filter(None, rates)):.0f}",
            )
