import io
import struct
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from PIL import Image, ImageDraw, ImageFont, ImageOps
from scipy import ndimage

import mcmc_core as mc
from mcmc_core.readers.picture_limits import MAX_PICTURE_BYTES

CAT = mc.builtin_picture("cat", 120)[:, :100]
DARK = CAT > 0


def saved(image, format="PNG", **options):
    file = io.BytesIO()
    image.save(file, format, **options)
    return file.getvalue()


def painted(ink, paper, dtype=np.uint8):
    where = DARK[..., None] if np.ndim(ink) else DARK
    return Image.fromarray(np.where(where, ink, paper).astype(dtype))


GREY = painted(0, 255)
MODES = {
    "grey": GREY,
    "1-bit": GREY.convert("1"),
    "colour": painted((20, 30, 140), (250, 240, 190)),
    "palette": painted((200, 0, 0), (255, 255, 255)).quantize(2),
    "faint": painted(200, 225),
    "dim": painted(5, 60),
    "clear background": painted((0, 0, 0, 255), (0, 0, 0, 0)),
    "white on clear": painted((255, 255, 255, 255), (0, 0, 0, 0)),
    "grey and alpha": painted((0, 255), (0, 0)),
    "16-bit": painted(9_000, 50_000, np.uint16),
    "16-bit big-endian": painted(9_000, 50_000, ">u2"),
    "12-bit": painted(300, 4_000, np.uint16),
    "32-bit": painted(-70_000, 900_000, np.int32),
    "float": painted(0.1, 0.8, np.float32),
    "0 and 1": painted(0, 1),
    "cmyk": GREY.convert("CMYK"),
    "lab": GREY.convert("RGB").convert("LAB"),
}
PLAIN = ["grey", "1-bit", "colour", "faint", "dim"]
CLEAR = ["clear background", "white on clear"]
HOLDS = {
    "PNG": [*PLAIN, *CLEAR, "palette", "grey and alpha", "16-bit", "12-bit", "0 and 1"],
    "JPEG": [*PLAIN, "cmyk"],
    "GIF": [*PLAIN, *CLEAR, "palette"],
    "BMP": [*PLAIN, "palette"],
    "TIFF": list(MODES),
    "WEBP": [*PLAIN, *CLEAR, "palette"],
}


@pytest.mark.parametrize(("format", "mode"), [(format, mode) for format in HOLDS for mode in HOLDS[format]])
def test_every_format_and_mode_reads_the_same(format, mode):
    # At its usual quality, lossy compression itself moves some faint pixels past the midpoint.
    options = {"quality": 95} if mode in ("faint", "dim") and format in ("JPEG", "WEBP") else {}
    assert np.array_equal(mc.read_image(saved(MODES[mode], format, **options)), CAT)


@pytest.mark.parametrize(("format", "mode"), [("PNG", "RGB"), ("PNG", "RGBA"), ("GIF", "P"), ("JPEG", "RGB")])
@pytest.mark.parametrize(
    ("ink", "paper"),
    [((255, 0, 0), (0, 130, 0)), ((0, 130, 0), (255, 0, 0)), ((0, 110, 255), (93, 93, 93))],
)
def test_of_two_equally_bright_colours_the_rarer_is_the_ink(format, mode, ink, paper):
    assert DARK.mean() < 0.5
    found = mc.read_image(saved(painted(ink, paper).convert(mode, dither=0, palette=1), format))
    assert (found != CAT).mean() <= (0.02 if format == "JPEG" else 0)  # which keeps colour at half the size


def test_a_colour_that_is_seen_to_be_darker_stays_the_dark_one():
    assert np.array_equal(mc.read_image(saved(painted((0, 150, 0), (255, 0, 0)))), -CAT)


def test_black_ink_outweighs_the_colours_behind_it():
    page = np.where(np.arange(100)[:, None] < 50, (255, 0, 0), (0, 130, 0)) * np.ones((100, 1, 1))
    page[40] = 0
    found = mc.read_image(saved(Image.fromarray(page.astype(np.uint8))))
    assert np.array_equal(found > 0, page.sum(axis=2) == 0)


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
def test_a_transparent_tone_is_background_even_if_darker_than_the_ink(dtype):
    assert np.array_equal(mc.read_image(saved(painted(90, 0, dtype), transparency=0)), CAT)


@pytest.mark.parametrize("format", ["JPEG", "PNG", "TIFF", "WEBP"])
@pytest.mark.parametrize(
    ("orientation", "stored"),
    [(2, np.fliplr(DARK)), (3, np.rot90(DARK, 2)), (6, np.rot90(DARK)), (8, np.rot90(DARK, -1))],
)
def test_a_photo_is_turned_upright(format, orientation, stored):
    exif = Image.Exif()
    exif[0x0112] = orientation
    data = saved(Image.fromarray(~stored).convert("L"), format, exif=exif)
    assert np.array_equal(mc.read_image(data), CAT)
    small = mc.read_picture(data, max_side=24)
    assert (small.original_shape, small.grey.shape) == ((120, 100), (24, 20))


def test_an_animation_gives_its_first_frame(tmp_path):
    GREY.save(tmp_path / "misnamed.PNG", "GIF", save_all=True, append_images=[ImageOps.invert(GREY)])
    assert np.array_equal(mc.read_image(tmp_path / "misnamed.PNG"), CAT)


def test_the_horse_has_its_published_number_of_dark_pixels(shared_data):
    horse = mc.read_image(shared_data / "horse.png")
    assert (horse.shape, (horse > 0).sum()) == ((328, 400), 43_412)


@given(arrays(bool, array_shapes(min_dims=2, max_dims=2, max_side=50)))
def test_a_downloaded_result_reads_back(dark):
    assert np.array_equal(mc.read_image(mc.png_bytes(2 * dark - 1)), 2 * dark - 1)


@pytest.mark.parametrize("format", ["PNG", "JPEG"])
def test_a_noisy_picture_keeps_its_noise(format):
    noisy = mc.flip_pixels(CAT, 0.15, rng=0)
    assert np.array_equal(mc.read_image(saved(Image.fromarray(noisy < 0).convert("L"), format)), noisy)


def test_the_threshold_can_be_moved():
    ramp = saved(Image.fromarray(np.tile(np.arange(256, dtype=np.uint8), (64, 1))))
    shares = [(mc.read_image(ramp, threshold=level) > 0).mean() for level in (0.25, None, 0.75)]
    assert shares == pytest.approx([0.25, 0.5, 0.75], abs=0.01)


def writing(lines=6):
    page = Image.new("1", (800, 600))
    for line in range(lines):
        words = "the chain forgets its start" if lines > 1 else "Gibbs"
        ImageDraw.Draw(page).text((40, 40 + 88 * line), words, 1, ImageFont.load_default(58))
    return np.array(page)


Y, X = np.mgrid[:600, :800] / 800
LIGHTS = {
    "even": 0.8 + 0 * X,
    "from one side": 0.95 - 0.7 * X,
    "lamp": 0.2 + 0.75 * np.exp(-((X - 0.3) ** 2 + (Y - 0.2) ** 2) / 0.2),
    "soft shadow": 0.9 - 0.6 * ndimage.gaussian_filter(1.0 * (np.hypot(X - 0.7, Y - 0.7) < 0.4), 25),
    "hard shadow": 0.9 - 0.55 * ndimage.gaussian_filter(1.0 * (X + 0.4 * Y > 0.7), 3),
}


def photo(marks, light, ink, paper=1.0):
    reflected = ndimage.gaussian_filter(np.where(marks, ink, paper), 0.8)
    tones = 255 * reflected * LIGHTS[light] + np.random.default_rng(0).normal(0, 2.5, marks.shape)
    return saved(Image.fromarray(tones.clip(0, 255).astype(np.uint8)), "JPEG", quality=85)


def overlap(found, marks):
    return (found & marks).sum() / (found | marks).sum()


@pytest.mark.parametrize("light", LIGHTS)
@pytest.mark.parametrize("ink", [0.2, 0.6], ids=["pen", "pencil"])
def test_writing_survives_uneven_light(light, ink):
    marks = writing()
    assert overlap(mc.read_image(photo(marks, light, ink)) > 0, marks) > 0.9


@pytest.mark.parametrize("light", ["soft shadow", "hard shadow"])
@pytest.mark.parametrize("max_side", [200, 512])
def test_a_fine_pen_survives_scaling_down(light, max_side):
    page, t = Image.new("L", (2000, 1500), 255), np.linspace(0, 1, 900)
    for k in range(7):
        x, y = 150 + 1650 * t + 25 * np.sin(170 * t + k), 200 + 180 * k + 35 * np.sin(130 * t)
        ImageDraw.Draw(page).line(list(zip(x, y, strict=True)), fill=110, width=3)
    lit = np.array(page) * np.array(Image.fromarray(LIGHTS[light].astype(np.float32)).resize(page.size))
    found = mc.read_image(saved(Image.fromarray(lit.astype(np.uint8)), "JPEG"), max_side=max_side)
    assert overlap(found > 0, mc.read_image(saved(page, "BMP"), max_side=max_side) > 0) > 0.8


def test_one_threshold_alone_would_lose_the_writing():
    marks = writing()
    assert overlap(mc.read_image(photo(marks, "lamp", 0.2), even_light=False) > 0, marks) < 0.4


@pytest.mark.parametrize("light", ["even", "from one side", "lamp", "soft shadow"])
def test_one_word_on_an_empty_page(light):
    marks = writing(lines=1)
    assert overlap(mc.read_image(photo(marks, light, 0.4)) > 0, marks) > 0.9


@pytest.mark.parametrize("light", ["even", "from one side", "lamp", "soft shadow"])
def test_a_solid_shape_is_not_taken_for_a_shadow(light):
    marks = np.pad(mc.builtin_picture("cat", 600) > 0, ((0, 0), (100, 100)))
    assert overlap(mc.read_image(photo(marks, light, 0.25)) > 0, marks) > 0.97


@pytest.mark.parametrize("light", ["even", "from one side", "lamp"])
def test_chalk_stays_light_on_a_dark_board(light):
    marks = writing()
    assert overlap(mc.read_image(photo(marks, light, ink=1.0, paper=0.3)) < 0, marks) > 0.85


def claiming(width, height):
    """A PNG whose header promises far more than the file holds."""
    data = saved(GREY)
    header = b"IHDR" + struct.pack(">II", width, height) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (b"", "not a PNG"),
        (b"x,y\n1,2\n", "not a PNG"),
        (b"\0\0\0\x18ftypheic" + bytes(40), "HEIC"),
        (saved(GREY)[:200], "cut short"),
        (claiming(9_000, 9_000), "million pixels"),
        (claiming(10_000, 10_000), "million pixels"),
        (claiming(100_000, 100_000), "million pixels"),
        (saved(painted(np.nan, 1, np.float32), "TIFF"), "NaN"),
        ("no such file.png", "cannot be opened"),
        (None, "path or from bytes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_refused_with_its_cause(source, cause):
    with pytest.raises(mc.InputError, match=cause):
        mc.read_image(source)


def test_too_many_bytes_are_refused():
    with pytest.raises(mc.InputError, match="50 MB"):
        mc.read_image(bytes(MAX_PICTURE_BYTES + 1))


@pytest.mark.filterwarnings("ignore::UserWarning")
@given(
    st.sampled_from(list(HOLDS)), st.lists(st.tuples(st.integers(0, 300), st.integers(0, 255)), max_size=4)
)
def test_a_damaged_file_gives_a_picture_or_a_message(format, damage):
    data = bytearray(saved(GREY, format))
    for position, value in damage:
        data[position % len(data)] = value
    try:
        image = mc.read_image(bytes(data), max_side=64)
    except mc.InputError:
        return
    assert set(np.unique(image)) <= {-1, 1}
