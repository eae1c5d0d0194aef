"""From a picture file to -1 (light) and +1 (dark). Pillow decodes; the tones are sorted here."""

import io
import warnings
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image as Pillow
from PIL import ImageOps

from mcmc_core.arrays import Floats
from mcmc_core.checks import count, finite_array, flag, real
from mcmc_core.errors import InputError
from mcmc_core.lattice.pixels import DARK, LIGHT, Image
from mcmc_core.readers.colours import tones_of
from mcmc_core.readers.files import Source, load_bytes
from mcmc_core.readers.picture_limits import MAX_PICTURE_BYTES, MAX_PICTURE_PIXELS
from mcmc_core.readers.tones import WORKING_SIDE, automatic_threshold, even_lighting, resized, shrunk

_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP")
_TOO_LARGE = f"The picture has more than {MAX_PICTURE_PIXELS / 1e6:g} million pixels. Save a smaller copy."


@dataclass(frozen=True, eq=False)
class Picture:
    """A picture as it was read, for a preview."""

    grey: Floats  # (row, column), from 0 for the darkest tone to 1 for the lightest
    threshold: float  # found automatically
    original_shape: tuple[int, int]  # upright, before scaling down
    was_evened: bool  # whether uneven light was divided out

    def pixels(self, threshold: float | None = None) -> Image:
        """+1 where the grey is below the threshold, and -1 elsewhere."""
        level = self.threshold if threshold is None else real("threshold", threshold, 0, 1)
        return np.where(self.grey < level, np.int8(DARK), np.int8(LIGHT))


def read_image(
    source: Source, *, threshold: float | None = None, max_side: int | None = None, even_light: bool = True
) -> Image:
    """A picture file, by path or as bytes, as an array of -1 and +1, with dark as +1."""
    return read_picture(source, max_side=max_side, even_light=even_light).pixels(threshold)


def read_picture(source: Source, *, max_side: int | None = None, even_light: bool = True) -> Picture:
    """The first frame of a file in grey: upright, on white, and scaled down to ``max_side`` if given."""
    max_side = MAX_PICTURE_PIXELS if max_side is None else count("max_side", max_side)
    even_light = flag("even_light", even_light)
    fine_side = 2 * max(max_side, WORKING_SIDE)  # strokes must still show when the light is judged
    grey, original_shape = _decode(load_bytes(source, MAX_PICTURE_BYTES), fine_side)
    if not np.isfinite(grey).all():
        raise InputError("The picture has pixels that are NaN or infinite. Save it as an ordinary PNG.")
    grey = _stretched(grey, keep_black=True)
    evened = even_lighting(grey) if even_light else None
    grey = _stretched(resized(grey if evened is None else evened, max_side))
    return Picture(grey, automatic_threshold(grey), original_shape, evened is not None)


def png_bytes(image: ArrayLike) -> bytes:
    """A PNG file in which +1 is black and -1 white. Values between, such as a posterior mean, are grey."""
    values = finite_array("image", image, ndim=2)
    if np.abs(values).max() > 1:
        raise InputError("image must hold values from -1 (white) to +1 (black).")
    file = io.BytesIO()
    Pillow.fromarray(np.rint(127.5 * (1 - values)).astype(np.uint8)).save(file, "PNG")
    return file.getvalue()


def _decode(data: bytes, side: int) -> tuple[Floats, tuple[int, int]]:
    """The grey levels, at most ``side`` a side, and the upright shape at full size."""
    try:
        with warnings.catch_warnings(action="error", category=Pillow.DecompressionBombWarning):
            image: Pillow.Image = Pillow.open(io.BytesIO(data), formats=_FORMATS)  # reads the header only
        if image.width * image.height > MAX_PICTURE_PIXELS:
            raise Pillow.DecompressionBombError
        short, long = sorted(image.size)
        image.draft(None, (side, side))  # a JPEG can be decoded at a fraction of its size
        image, white = _tones(image)  # which lets go of the colours before the tones become floats
        ImageOps.exif_transpose(image, in_place=True)
        is_wide = image.height <= image.width
        grey = np.asarray(shrunk(image.convert("F"), side)) / np.float32(white)
    except (Pillow.DecompressionBombError, Pillow.DecompressionBombWarning):
        raise InputError(_TOO_LARGE) from None
    except Pillow.UnidentifiedImageError:
        raise InputError(
            "This file is not a PNG, JPEG, GIF, BMP, TIFF or WebP picture. If it is a HEIC photo from a "
            "phone, a PDF or an SVG drawing, export it as JPEG or PNG first."
        ) from None
    except Exception as error:  # the decoders report damage with many types of error
        raise InputError("The picture file is damaged or cut short. Save or copy it again.") from error
    return grey, (short, long) if is_wide else (long, short)


def _tones(image: Pillow.Image) -> tuple[Pillow.Image, int]:
    """Brightness, with white showing through whatever is transparent; and the level of white."""
    if image.mode.startswith(("I", "F")):  # converting these to 8 bits would clip them, not scale them
        values, white = np.array(image, dtype=np.float32), 1 if image.mode == "F" else 65_535
        alpha = (
            255 * (values != image.info["transparency"]).view(np.uint8)
            if image.has_transparency_data
            else None
        )
        grey, mask = Pillow.fromarray(values), None if alpha is None else Pillow.fromarray(alpha)
    else:
        if image.mode == "LAB" or (image.has_transparency_data and image.mode not in ("RGBA", "LA")):
            image = image.convert("RGBA")
        mask = image.getchannel("A") if image.mode in ("RGBA", "LA") else None
        if mask and mask.getextrema()[0] == 255:
            mask = None
        grey, white = image.convert("L") if mask else tones_of(image), 255
    if mask:
        grey.paste(white, mask=ImageOps.invert(mask))
        is_white_ink = np.asarray(grey).min() > 0.9 * white and np.asarray(mask).min() < 128
        grey, white = (ImageOps.invert(mask), 255) if is_white_ink else (grey, white)
    grey.info = image.info  # which holds the orientation
    return grey, white


def _stretched(grey: Floats, *, keep_black: bool = False) -> Floats:
    """Scaled to run from 0 to 1. With ``keep_black`` 0 stays 0, which preserves ratios of brightness."""
    low, high = float(grey.min()), float(grey.max())
    if low == high:
        return np.full_like(grey, float(low >= 0.5))
    if keep_black:
        low = min(low, 0.0)
    return (grey / 2 - low / 2) / (high / 2 - low / 2)  # halved, lest the range overflow
