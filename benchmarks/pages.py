"""Each page in Chromium: first plot, slider to redraw, frames a second, and payload."""

import statistics
import tempfile
import time
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from benchmarks.cases import Case, cases
from benchmarks.dashboard import Server, Visit, chromium

# From letting go of the slider to the frame after the new picture is drawn.
_WATCH = """({ player }) => {
  const old = player.scene;
  let released;
  addEventListener("pointerup", (event) => (released = event.timeStamp), { capture: true, once: true });
  window.redrawn = new Promise((resolve) => {
    setTimeout(() => resolve(NaN), 20_000);
    player.addEventListener("drawn", () => {
      const stop = () => resolve(performance.now() - released);
      if (player.scene !== old) requestAnimationFrame(() => setTimeout(stop));
    });
  });
}"""

# A new step in every frame, across the whole run: harder than any speed that the player offers.
_FRAMES = """({ player }) => new Promise((resolve) => {
  const [count, last] = [120, player.scene.nSteps];
  let [frame, started] = [0, 0];
  Object.assign(player.transport, { playing: true, quick: true });
  const tick = (now) => {
    started ||= now;
    player.seek(last < count ? frame % (last + 1) : Math.round((frame / count) * last));
    if (frame++ < count) return requestAnimationFrame(tick);
    player.transport.jump(last);
    resolve((1000 * count) / (now - started));
  };
  requestAnimationFrame(tick);
})"""


def _nearby(visit: Visit) -> list[float]:
    """Three places on the first slider, close to where it stands."""
    slider = visit.page.get_by_test_id("stSidebar").locator("input[type=range]").filter(visible=True)
    if not slider.count():
        return []
    share, notch = slider.first.evaluate(
        "(s) => [s.value - s.min, Number(s.step)].map((x) => x / (s.max - s.min))"
    )
    places = (share + moves * max(notch, 0.03) for moves in (1, -1, 2, -2, 3, -3))
    return [place for place in places if 0 <= place < 1][:3]


def redraw(visit: Visit, share: float) -> float:
    visit.player.evaluate(_WATCH)
    visit.slide("", share)
    seconds = visit.page.evaluate("window.redrawn") / 1000
    visit.settle()
    return seconds


def first_plot(visit: Visit, address: str, upload: Path | None = None) -> float:
    """Seconds from opening the address, or from choosing the file there, to the first picture."""
    started = time.perf_counter()
    visit.page.goto(address)
    if upload:
        visit.settle()
        started = time.perf_counter()
        visit.page.locator("input[type=file]").first.set_input_files(upload)
    visit.page.wait_for_selector(".lab-main [data-step]")
    seconds = time.perf_counter() - started
    visit.settle()
    return seconds


def frames_a_second(visit: Visit) -> float | None:
    """None for a still picture."""
    return visit.player.evaluate(_FRAMES) if visit.step else None


def measure(visit: Visit, case: Case) -> Sequence[str]:
    visit.open(case.slug, **case.settings, seed=1)  # loads the page's modules and kernels
    if case.upload:
        visit.upload(case.upload.with_stem("warm"))
    wait = first_plot(visit, visit.address(case.slug, **case.settings, seed=2), case.upload)
    frames = frames_a_second(visit)
    payload = visit.player.evaluate("({ player }) => player.scene.size")
    redraws = [redraw(visit, share) for share in _nearby(visit)]
    assert not visit.problems, visit.problems
    moved = f"{statistics.median(redraws):.2f} s" if redraws else "no slider"
    return (
        f"/{case.slug}",
        case.name,
        f"{wait:.1f} s",
        moved,
        f"{frames:.0f}" if frames else "still",
        f"{payload / 1e6:.2f} MB",
    )


def rows(slugs: Collection[str]) -> Iterator[Sequence[str]]:
    yield "Page", "Case", "First plot", "Slider to redraw", "Frames a second", "Payload"
    with Server() as server, chromium() as browser, tempfile.TemporaryDirectory() as folder:
        visit = Visit(browser, server.url)
        for case in cases(Path(folder)):
            if case.slug in slugs:
                yield measure(visit, case)
