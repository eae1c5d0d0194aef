"""A real server on loopback and a real Chromium, for the benchmarks and the browser tests."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlencode, urlsplit

from playwright.sync_api import Browser, Locator, sync_playwright

ROOT = Path(__file__).parents[1]
LAUNCH = (sys.executable, "-m", "streamlit", "run", str(ROOT / "app.py"), "--server.fileWatcherType=none")
PROJECTOR = {"width": 1280, "height": 720}
PHONE = {"width": 390, "height": 844}
PATIENCE = 120  # seconds; a first run compiles its kernels


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Server:
    """A dashboard process, stopped on leaving the ``with`` block."""

    def __init__(
        self, command: Sequence[str] = LAUNCH, port: int | None = None, env: Mapping[str, str] | None = None
    ) -> None:
        self.port = port or free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        arguments = [*command, f"--server.port={self.port}", "--server.headless=true"]
        self.process = subprocess.Popen(
            arguments,
            stdout=self._log,
            stderr=subprocess.STDOUT,
            env={**os.environ, "MCMC_LAB_WARM_UP": "0", **(env or {})},
            cwd=tempfile.gettempdir(),
        )

    def __enter__(self) -> "Server":
        deadline = time.monotonic() + PATIENCE
        while self.process.poll() is None and time.monotonic() < deadline:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return self
            time.sleep(0.02)
        self.process.kill()
        raise RuntimeError(f"The server did not start:\n{self.log}")

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()
        self._log.close()

    @property
    def log(self) -> str:
        self._log.seek(0)
        return self._log.read().decode(errors="replace")


def find_chromium() -> str | None:
    names = (os.environ.get("CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome", "chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=find_chromium(), args=["--disable-gpu", "--disable-quic"]
        )
        yield browser
        browser.close()


class Visit:
    """One visitor in a fresh profile. ``problems`` gathers console errors and requests to other hosts."""

    def __init__(self, browser: Browser, url: str, **context: Any) -> None:
        self.url = url
        self.context = browser.new_context(**{"viewport": PROJECTOR, **context})
        self.context.set_default_timeout(PATIENCE * 1000)
        self.page = self.context.new_page()
        self.problems: list[str] = []
        self.page.add_init_script("onerror = onunhandledrejection = () => { window.failed = true; }")
        self.page.on("pageerror", lambda error: self.problems.append(f"{error.stack or error}"))
        self.page.on("console", self._heard)
        self.page.on("request", lambda request: self._asked(request.url))

    def _heard(self, message: Any) -> None:
        # Opened at /mrf, Streamlit first tries /mrf/_stcore/... in case that is its base address.
        probing = "/_stcore/" in message.location["url"] and "404" in message.text
        if message.type == "error" and not probing:
            self.problems.append(f"{message.text} ({message.location['url']})")

    def _asked(self, url: str) -> None:
        if urlsplit(url).scheme in ("http", "https") and urlsplit(url).hostname != "127.0.0.1":
            self.problems.append(f"request to {url}")

    def address(self, slug: str, **settings: Any) -> str:
        return f"{self.url}/{slug}" + (f"?{urlencode(settings)}" if settings else "")

    def open(self, slug: str = "", **settings: Any) -> "Visit":
        self.page.goto(self.address(slug, **settings))
        self.page.wait_for_selector(".lab-title")
        return self.settle()

    def settle(self) -> "Visit":
        """Wait until the script has finished and every player has drawn."""
        self.page.wait_for_function(
            """() => {
              const app = document.querySelector('[data-testid=stApp]');
              const idle = app?.dataset.testScriptState === 'notRunning'
                && [...document.querySelectorAll('[class*=st-key-lab-player]:not([class*=draft])')]
                  .every((holder) => holder.querySelector('[data-step], [data-scene]'));
              window.idleSince = idle ? (window.idleSince ?? performance.now()) : null;
              if (window.failed) return true;
              if (!idle || performance.now() - window.idleSince < 300) return false;
              window.idleSince = null;
              return true;
            }""",
            polling=40,
        )
        if (faults := self.page.get_by_test_id("stException")).count():
            self.problems.append(faults.first.inner_text())
        return self

    @property
    def player(self) -> Locator:
        return self.page.locator(".lab-player").first

    @property
    def step(self) -> int:
        return int(self.player.get_attribute("data-step") or 0)

    def press(self, name: str) -> None:
        """Press one of the player's buttons."""
        self.player.get_by_role("button", name=name, exact=True).click()

    def seek(self, step: int) -> None:
        self.player.get_by_role("slider", name="Step").fill(str(step))

    def pixel(self, panel: str, x: float, y: float) -> tuple[float, float]:
        """Where a panel's point is in the window."""
        return self.player.evaluate(
            """({ player }, [key, x, y]) => {
              const frame = player.stage.frames[player.scene.panels.findIndex((panel) => panel.key === key)];
              const { left, top } = player.stage.element.getBoundingClientRect();
              return [left + frame.px(x), top + frame.py(y)];
            }""",
            [panel, x, y],
        )

    def click(self, panel: str, x: float, y: float) -> None:
        self.page.mouse.click(*self.pixel(panel, x, y))
        self.settle()

    def draw(self, panel: str, path: Sequence[tuple[float, float]]) -> None:
        self.page.mouse.move(*self.pixel(panel, *path[0]))
        self.page.mouse.down()
        for point in path[1:]:
            self.page.mouse.move(*self.pixel(panel, *point), steps=6)
        self.page.mouse.up()
        self.settle()

    def slide(self, label: str, share: float) -> None:
        """Click a sidebar slider's track, this share of the way along."""
        slider = self.page.get_by_test_id("stSlider").filter(has_text=label).first
        slider.scroll_into_view_if_needed()
        box = slider.bounding_box()
        assert box
        self.page.mouse.click(box["x"] + 6 + share * (box["width"] - 12), box["y"] + box["height"] - 20)

    def upload(self, path: Path) -> None:
        self.page.locator("input[type=file]").first.set_input_files(path)
        self.page.get_by_text("Using ").first.wait_for()
        self.settle()

    def tab(self, name: str) -> None:
        self.page.get_by_role("tab", name=name).click()
        self.settle()
