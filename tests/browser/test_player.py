"""The player and the address bar, in a real browser."""

from urllib.parse import parse_qs, urlsplit

import pytest
from PIL import Image

from benchmarks.dashboard import Server

PAGE = "metropolis-hastings"


def query(visit):
    return {name: values[0] for name, values in parse_qs(urlsplit(visit.page.url).query).items()}


def test_keys_and_clicker(visit):
    page = visit.open(PAGE, n_steps=200).page
    for key, step in [
        ("PageDown", 0),
        ("PageDown", 1),
        ("ArrowRight", 2),
        ("PageUp", 1),
        ("End", 200),
        ("ArrowLeft", 199),
        ("Home", 0),
    ]:
        page.keyboard.press(key)
        assert visit.step == step
    page.keyboard.press("Space")
    visit.player.get_by_label("Speed").select_option("all")
    page.wait_for_selector("[data-step='200']")
    assert visit.player.get_by_role("button", name="Play").is_visible()

    page.get_by_role("spinbutton", name="Seed").press("ArrowLeft")
    assert visit.step == 200
    page.keyboard.press("PageUp")
    assert visit.step == 199

    visit.press("Fullscreen")
    page.wait_for_function("document.fullscreenElement !== null")
    assert visit.player.bounding_box() == {"x": 0, "y": 0, "width": 1280, "height": 720}
    visit.press("Controls")
    assert page.get_by_test_id("stSidebar").is_visible()
    page.keyboard.press("?")
    assert "Page Down" in page.get_by_role("dialog").inner_text()


def test_a_changed_setting_keeps_the_place_and_never_blanks_the_picture(visit):
    page = visit.open(PAGE, step=40).page
    before = query(visit)["sigma"]
    visit.player.evaluate(
        """(element) => {
          const { canvas } = element.player.stage;
          window.frames_ = [];
          const look = () => {
            const row = canvas.getContext("2d").getImageData(0, canvas.height / 2, canvas.width, 1).data;
            window.frames_.push(element.isConnected && element.checkVisibility() && row.some(Boolean));
            requestAnimationFrame(look);
          };
          look();
        }"""
    )
    visit.slide("Step size", 0.3)
    visit.settle()
    assert query(visit)["sigma"] != before
    assert (visit.step, query(visit)["step"]) == (40, "40")
    assert set(page.evaluate("window.frames_")) == {True}

    # The setting survives another page, and Back undoes it.
    changed = query(visit)["sigma"]
    page.go_back()
    visit.settle()
    assert query(visit)["sigma"] == before
    page.go_forward()
    page.get_by_role("link", name="MCMC Lab").click()
    page.locator(f".st-key-lab-card-{PAGE}").click()
    page.wait_for_selector("[data-step]")
    assert query(visit.settle())["sigma"] == changed


def test_marks_land_on_the_axes_own_ticks(visit):
    visit.open(PAGE)
    key = visit.player.evaluate("({ player }) => player.scene.panels[0].key")
    for letter, attribute in [("x", 0), ("y", 1)]:
        lines = visit.player.locator(f".subplot.xy .{letter}grid").evaluate_all(
            "(lines) => lines.map((line) => [line.__data__.x, line.getBoundingClientRect().toJSON()])"
        )
        assert len(lines) >= 2
        for value, box in lines:
            assert visit.pixel(key, value, value)[attribute] == pytest.approx(box[letter], abs=1)


def test_the_browser_writes_numbers_as_python_does(visit):
    from mcmc_core.comparison import significant

    numbers = [0.05123, -3.6, 12345.6, 3.167e-5, 999.96, 1e12, -0.0, 100.0, 0.00012, 1e-300, -7.77e8]
    script = "(cases) => import('./lab/slots.js').then(({ format }) => cases.map((c) => format(...c)))"
    page = visit.open(PAGE).page
    assert page.evaluate(script, [[number, ""] for number in numbers]) == [significant(n) for n in numbers]
    styled = [[-1000, "exp"], [0.9995, "%"], [-1.5, "()"], [2, "+"], [-0.001, ".2"], [1000000.25, "9"]]
    assert page.evaluate(script, styled) == ["5.08×10⁻⁴³⁵", "99.95%", "(−1.5)", "+2", "0.00", "1,000,000.25"]


def test_a_damaged_link_says_what_it_left_out(visit):
    page = visit.open(PAGE, sigma="huge", n_steps=300, **{"![x](http://example.org/x.png)": 1}).page
    said = page.locator(".st-key-lab-messages").inner_text().replace("\u2060", "")
    assert "Step size" in said and "![x](http://example.org/x.png)" in said
    assert visit.step == 300


def test_a_frame_is_saved_as_a_slide(visit):
    visit.open(PAGE, step=40).tab("Export")
    with visit.page.expect_download() as download:
        visit.page.get_by_role("button", name="This frame").click()
    picture = Image.open(download.value.path()).convert("L")
    assert (download.value.suggested_filename, picture.size) == (f"{PAGE}-step-40.png", (1920, 1080))
    for part in [(100, 100, 1900, 800), (0, 900, 1920, 1080)]:  # the picture, then the formula
        assert picture.crop(part).getextrema()[0] < 60


def test_an_open_page_comes_back_after_a_restart(visitor):
    with Server() as first:
        visit = visitor(first.url).open(PAGE, sigma=3, seed=7, step=25)
        numbers = visit.page.locator(".lab-cards").first.inner_text()
    with Server(port=first.port):
        visit.page.wait_for_selector("[data-test-connection-state=CONNECTED]", state="detached")
        visit.page.wait_for_selector("[data-test-connection-state=CONNECTED]")
        visit.tab("How it works")
        visit.page.get_by_text("The code that ran").wait_for()
        assert (visit.step, visit.page.locator(".lab-cards").first.inner_text()) == (25, numbers)
        visit.page.close()
    while_down = ("ERR_CONNECTION", "Client Error", "is not responding")
    visit.problems[:] = [text for text in visit.problems if not any(sign in text for sign in while_down)]
