"""The settings of the denoising page."""

from dataclasses import dataclass
from typing import Any

import mcmc_core as mc
from mcmc_core.readers.picture_limits import MAX_PICTURE_BYTES, MAX_PICTURE_PIXELS, PICTURE_SUFFIXES
from mcmc_ui.scenes.mrf.reading import read_upload
from mcmc_ui.settings import Settings, choice, number, rows, slider, toggle, upload

MAX_SIDE = 1_024  # of an upload, once scaled down
MAX_PAGE_SWEEPS = 1_000
MAX_STROKES = 100
MAX_STROKE_NUMBERS = 1_000  # in all strokes together, which a link must hold
MAX_BETA, MAX_ETA = 3.0, 3.0
PICTURES = {
    "cat": "Cat",
    "letters": "Letters",
    "shapes": "Shapes",
    "lines": "Fine lines",
    "tiny": "Tiny ring, 12 × 12",
    "blank": "Blank page",
    "upload": "Your own picture…",
}
TOOLS = {"erase": "Erase", "dark": "Dark", "light": "Light"}  # a stroke stores its tool's place in this order
SCANS = {"checkerboard": "Checkerboard", "raster": "Raster", "random": "Random"}
STARTS = {"noisy": "The noisy picture", "random": "Coin tosses", "light": "All light", "dark": "All dark"}
WATCH = ("watch_row", "watch_column")


def _is_upload(s: Any) -> bool:
    return s.picture == "upload"


def _has_file(s: Any) -> bool:
    return _is_upload(s) and s.file is not None


def _from_automatic(s: Any) -> dict[str, float]:
    """The threshold's slider starts where the automatic one stood."""
    return {"threshold": round(read_upload(s.file, s.max_side, s.even_light).threshold, 2)}


@dataclass(frozen=True)
class MrfSettings(Settings):
    picture: str = choice(
        "cat", PICTURES, "Picture", "A built-in picture, or a file of your own.", resets=(*WATCH, "strokes")
    )
    file: Any = upload(
        "Your picture",
        "A drawing, a scan or a photo of handwriting: PNG, JPEG, GIF, BMP, TIFF or WebP, of up to "
        f"{MAX_PICTURE_BYTES / 1e6:g} MB and {MAX_PICTURE_PIXELS / 1e6:g} million pixels.",
        PICTURE_SUFFIXES,
        when=_is_upload,
        resets=(*WATCH, "strokes", "auto_threshold"),
    )
    already_noisy: bool = toggle(
        False,
        "My picture is already noisy",
        "Add no noise. The clean picture is then unknown, so no error can be measured.",
        when=_is_upload,
    )
    noise: float = slider(
        0.1,
        0.01,
        0.5,
        "Noise q",
        "The chance that each pixel is flipped. If your picture is already noisy, this is your guess at it.",
        step=0.01,
    )
    beta: float = slider(
        1.0, 0, MAX_BETA, "Smoothness β", "How much a pixel wants to match its four neighbours.", step=0.05
    )
    match_eta: bool = toggle(
        True,
        "Match η to the noise",
        "η is how much a pixel wants to match its observation. Noise q corresponds to η = ½ ln((1 − q)/q).",
        then=lambda s: {"eta": round(mc.matched_eta(s.noise), 2)},
    )
    eta: float = slider(
        1.1,
        0,
        MAX_ETA,
        "Trust in the data η",
        "How much a pixel wants to match its noisy observation.",
        step=0.05,
        when=lambda s: not s.match_eta,
    )
    h: float = slider(
        0.0, -1, 1, "Bias h", "Above 0, every pixel leans to dark; below 0, to light.", step=0.05
    )
    n_sweeps: int = slider(
        100,
        10,
        MAX_PAGE_SWEEPS,
        "Sweeps",
        "A sweep redraws every pixel. The first fifth are burn-in.",
        log=True,
    )
    scan: str = choice(
        "checkerboard",
        SCANS,
        "Scan",
        "The order of updates: the squares of one colour and then the other, row by row, or pixels picked "
        "at random. All three sample the same posterior.",
    )
    start: str = choice("noisy", STARTS, "Start", "The picture before the first sweep.")
    size: int = slider(
        128,
        32,
        512,
        "Size",
        "Pixels along each side.",
        step=32,
        when=lambda s: s.picture not in ("upload", "tiny"),
        resets=WATCH,
    )
    watch_row: int | None = number(
        None, 0, MAX_SIDE - 1, "Ringed pixel's row", "From 0 at the top. Or click a picture.", whole=True
    )
    watch_column: int | None = number(
        None, 0, MAX_SIDE - 1, "Ringed pixel's column", "From 0 at the left. Or click a picture.", whole=True
    )

    max_side: int = slider(
        512,
        64,
        MAX_SIDE,
        "Scale down to",
        "The most pixels along the longer side. Fine handwriting needs more.",
        step=64,
        when=_has_file,
        resets=WATCH,
    )
    even_light: bool = toggle(
        True, "Even out the light", "Remove shadows from a photo of a page or a blackboard.", when=_has_file
    )
    auto_threshold: bool = toggle(
        True,
        "Automatic threshold",
        "Split the tones where ink and paper differ most.",
        when=_has_file,
        then=_from_automatic,
    )
    threshold: float = slider(
        0.5,
        0,
        1,
        "Threshold",
        "Tones below this are dark: 0 is the darkest tone and 1 the lightest. Raise it to thicken strokes.",
        when=lambda s: _has_file(s) and not s.auto_threshold,
    )

    tool: str = choice(
        "erase",
        TOOLS,
        "Pen",
        "Erase hides pixels from the sampler. Dark and Light change the picture itself.",
        radio=True,
        display=True,
    )
    pen_width: int = slider(5, 1, 20, "Pen width", "In hundredths of the picture's side.", display=True)
    # Each row is tool, width, x, y, x, y, ..., in thousandths of the picture's longer side.
    strokes: tuple[tuple[int, ...], ...] = rows("Strokes", "whole", MAX_STROKES, (4, MAX_STROKE_NUMBERS))

    coupling: float = slider(
        0.5, 0.05, 1, "Smoothness β", "How much a pixel wants to match its neighbours. Try 0.44.", step=0.01
    )
    lattice: int = slider(64, 16, 128, "Size", "Pixels along each side. Opposite edges are joined.", step=16)
    prior_sweeps: int = slider(
        3_000, 50, 5_000, "Sweeps", "A sweep redraws every pixel. The first fifth are burn-in.", log=True
    )
    prior_start: str = choice(
        "dark",
        {key: STARTS[key] for key in ("dark", "random")},
        "Start",
        "The picture before the first sweep.",
    )


# Where the views list the settings that they share.
PICTURE = ("picture", "file", "already_noisy")
WEIGHTS = ("noise", "beta", "match_eta", "eta")
READING = ("auto_threshold", "threshold", "even_light", "max_side")
