"""From colours to tones. Brightness serves, unless the picture's two colours are about equally bright."""

import numpy as np
from PIL import Image as Pillow

_BRIGHTNESS = np.array([0.299, 0.587, 0.114])  # of red, green and blue, as Pillow weighs them
_SAMPLE_SIDE = 256
_VISIBLE = 4  # a difference between two levels of 255


def tones_of(image: Pillow.Image) -> Pillow.Image:
    """An opaque picture in grey. Of two colours that are equally bright, the rarer is the ink."""
    if Pillow.getmodebase(image.mode) == "L":
        return image.convert("L")
    size = min(image.width, _SAMPLE_SIDE), min(image.height, _SAMPLE_SIDE)
    colours = np.asarray(image.resize(size, Pillow.Resampling.NEAREST).convert("RGB"), float).reshape(-1, 3)
    centred = colours - colours.mean(axis=0)
    axis = np.linalg.eigh(centred.T @ centred)[1][:, -1]  # along which the colours differ most
    along, brightness = centred @ axis, centred @ _BRIGHTNESS
    # In a grey picture both ratios are 0.58, and for yellow on white 0.11.
    is_hidden = brightness.std() < 0.1 * along.std() and np.ptp(brightness) < 0.25 * np.ptp(along)
    if not is_hidden or np.ptp(along) < 8 * _VISIBLE:
        return image.convert("L")

    lighter = axis @ _BRIGHTNESS * np.ptp(along)
    axis *= np.sign(lighter) if abs(lighter) > _VISIBLE else -np.sign(np.sum(along**3)) or 1
    weights = axis / np.abs(axis).sum()  # so that every colour falls between 0 and 255
    rgb = image if image.mode == "RGB" else image.convert("RGB")
    return rgb.convert("L", (*weights, -255 * weights.clip(max=0).sum()))
