"""Takes the home page's and the README's pictures from the running dashboard."""

import io

from PIL import Image

from benchmarks.dashboard import ROOT, Server, Visit, chromium
from mcmc_ui.course import CHAPTERS
from mcmc_ui.player.assets import PICTURES

# The panels that stand for a page, where that is not its first alone.
PANELS = {"mrf": [1, 3], "dbn": [-1]}

# The chosen panels alone, side by side, without axes or headings.
_THUMBNAIL = """({ player }, chosen) => {
  const bare = (axis) => ({ ...axis, visible: false });
  const unnamed = (layer) => ({ ...layer, name: "" });
  const { scene, stage } = player;
  scene.panels = chosen.map((index) => scene.panels.at(index)).map(({ xaxis, yaxis, layers, ...panel }) => (
    { ...panel, title: "", xaxis: bare(xaxis), yaxis: bare(yaxis), layers: layers.map(unnamed) }
  ));
  scene.places.wide = chosen.map((_, at) => [at / chosen.length, 0, (at + 1) / chosen.length, 1]);
  stage.element.style.cssText = "flex: none; width: 672px; height: 280px";
  player.load(scene);
}"""


def main() -> None:
    PICTURES.mkdir(exist_ok=True)
    with Server() as server, chromium() as browser:
        for theme in ("light", "dark"):
            visit = Visit(browser, server.url, color_scheme=theme)
            for slug in CHAPTERS:
                visit.open(slug).player.evaluate(_THUMBNAIL, PANELS.get(slug, [0]))
                shot = visit.player.locator(".lab-stage").screenshot()
                Image.open(io.BytesIO(shot)).save(PICTURES / f"{slug}-{theme}.webp", quality=80)
        visit = Visit(browser, server.url).open("metropolis-hastings", step=6000)
        visit.page.screenshot(path=ROOT / "docs" / "screenshot.png")


if __name__ == "__main__":
    main()
