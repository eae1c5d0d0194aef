"""Telling ink from paper.

A photo records (light falling on the page) x (how much the page reflects), and paper in shadow can be darker
than ink in the light. So estimate what the bare paper would look like everywhere, divide by it, and only then
choose one threshold.
"""

import numpy as np
from PIL import Image as Pillow
from scipy import ndimage

from mcmc_core.arrays import Bools, Floats

WORKING_SIDE = 512  # light varies slowly, so it is estimated on a small copy
EDGE_WIDTH = 5  # pixels of that copy
GLARE = 0.04  # added to every tone, so that noise in the blacks is not a large ratio
MARK = 0.8  # a mark reflects less than this share of the light that the paper around it does
FAINT_MARK = 0.92  # a fine pen, blurred by scaling down
N_BINS = 256


def automatic_threshold(grey: Floats) -> float:
    """Split the tones where the two groups differ most (Otsu, 1979), then halve the gap between them."""
    counts = np.bincount((grey * (N_BINS - 1) + 0.5).astype(np.uint8).ravel(), minlength=N_BINS)
    tones = np.linspace(0, 1, N_BINS)
    n_below, sum_below = np.cumsum(counts, dtype=float), np.cumsum(counts * tones)
    n_pairs = n_below * (grey.size - n_below)
    if not n_pairs.any():
        return 0.5
    between = (sum_below[-1] * n_below - sum_below * grey.size) ** 2 / np.where(n_pairs > 0, n_pairs, np.inf)
    n_dark = n_below[between.argmax()]
    medians = tones[np.searchsorted(n_below, [n_dark / 2, (n_dark + grey.size + 1) / 2])]
    return float(medians.mean())


def even_lighting(grey: Floats) -> Floats | None:
    """The picture as it would be under even light; None if that is no different, or it is not a page."""
    small = resized(grey, WORKING_SIDE) + GLARE
    if min(small.shape) < 32 or _has_two_tones(grey):
        return None

    # Chalk on a board is ink on paper with every ratio inverted.
    paper, board = _without_strokes(small), 1 / _without_strokes(1 / small)
    is_chalk = _has_light_marks(small, paper, board)
    tones, paper = (1 / small, 1 / board) if is_chalk else (small, paper)

    is_solid = _solid_shapes(tones)
    if is_solid.any() and not is_solid.all():
        nearest = ndimage.distance_transform_edt(is_solid, return_distances=False, return_indices=True)
        paper = np.maximum(paper, paper[tuple(nearest)])

    reflected = tones / paper
    bare = reflected if is_solid.all() else reflected[~is_solid]
    typical = float(np.median(bare))
    grain = 5 * float(np.median(np.abs(bare - typical)))
    has_marks = reflected.min() < min(MARK * typical, typical - 2 * grain)
    middle = tuple(slice(side // 4, -side // 4) for side in paper.shape)
    edge_length = (_crisp_edges(paper) & ~is_solid)[middle].sum() / EDGE_WIDTH
    is_scene = typical < 0.75 or edge_length > 1.25 * max(paper.shape)  # more than a shadow or two would make
    if is_scene or not has_marks or paper.min() > 0.9 * paper.max():
        return None

    paper = _resample(ndimage.uniform_filter(paper, 3), grey.shape, Pillow.Resampling.BILINEAR)
    full = grey + np.float32(GLARE)
    # Whatever lies within the paper's grain is paper: a few strokes could not outvote it in the threshold.
    evened = np.minimum((1 / full if is_chalk else full) / paper, np.float32(max(typical - grain, 0.6)))
    return 1 - evened if is_chalk else evened


def resized(grey: Floats, max_side: int) -> Floats:
    """Scaled down by averaging, if its longer side is above ``max_side``."""
    return grey if max(grey.shape) <= max_side else np.asarray(shrunk(Pillow.fromarray(grey), max_side))


def shrunk(image: Pillow.Image, max_side: int) -> Pillow.Image:
    """Likewise for one of Pillow's images."""
    if max(image.size) <= max_side:
        return image
    width, height = (max(1, round(side * max_side / max(image.size))) for side in image.size)
    return image.resize((width, height), Pillow.Resampling.BOX)


def _resample(grey: Floats, shape: tuple[int, ...], method: Pillow.Resampling) -> Floats:
    return np.asarray(Pillow.fromarray(grey).resize((shape[1], shape[0]), method))


def _has_two_tones(grey: Floats) -> bool:
    """Whether tones far from both the darkest and the lightest occur only along edges, as in a drawing."""
    low, high = grey.min(), grey.max()
    is_between = np.abs(grey - (low + high) / 2) < 0.3 * (high - low)
    return bool(ndimage.minimum_filter(is_between, EDGE_WIDTH).mean() < 0.001)


def _has_light_marks(tones: Floats, paper: Floats, board: Floats) -> bool:
    """Whether more narrow features stand above their surroundings than below."""
    coarse = ndimage.median_filter(resized(tones, 64), 9)
    around = _resample(coarse, tones.shape, Pillow.Resampling.BILINEAR)
    darker, lighter = np.minimum(paper, around) / tones, tones / np.maximum(board, around)
    return bool(np.log(np.maximum(MARK * lighter, 1)).sum() > np.log(np.maximum(MARK * darker, 1)).sum())


def _without_strokes(tones: Floats) -> Floats:
    """Fill every dark feature narrower than a thick pen with the tone beside it. Shadows keep their edges."""
    width = 2 * max(4, max(tones.shape) // 40) + 1
    # Without the margin, light that fades towards an edge would be filled in like a stroke.
    padded = np.pad(ndimage.uniform_filter(tones, 2), width, mode="edge")
    return ndimage.grey_closing(padded, size=width)[width:-width, width:-width]


def _solid_shapes(tones: Floats) -> Bools:
    """Dark regions that were drawn, however broad. Unlike shadows, they have crisp edges and no writing."""
    smooth = ndimage.uniform_filter(tones, 3)
    is_edge = _crisp_edges(smooth)
    regions, n_regions = ndimage.label(~is_edge)

    def share(holds: Bools, where: Bools) -> Floats:
        """For each region, the share of its pixels in ``where`` for which the condition holds."""
        sizes = np.bincount(regions[where], minlength=n_regions + 1)
        return np.bincount(regions[where & holds], minlength=n_regions + 1) / np.maximum(sizes, 1)

    across = 3 * EDGE_WIDTH
    is_rim = ~is_edge & ndimage.maximum_filter(is_edge, 3)
    near_lighter = _is_darker(smooth, ndimage.maximum_filter(smooth, across))
    is_stroke = _is_darker(smooth, ndimage.grey_closing(smooth, across), FAINT_MARK)
    darkest_stroke = ndimage.minimum_filter(np.where(is_stroke, smooth, smooth.max()), across)
    near_writing = _is_darker(darkest_stroke, smooth, FAINT_MARK)
    is_shape = (share(near_lighter, is_rim) > 0.8) & (share(near_writing, ~is_edge) < 0.02)
    return is_shape[regions] | (is_edge & ndimage.maximum_filter(is_shape[regions], 2 * across + 1))


def _crisp_edges(tones: Floats) -> Bools:
    return _is_darker(ndimage.minimum_filter(tones, EDGE_WIDTH), ndimage.maximum_filter(tones, EDGE_WIDTH))


def _is_darker(low: Floats, high: Floats, ratio: float = MARK) -> Bools:
    step = np.minimum(high - low, 1 / low - 1 / high)  # in grey levels, whether or not the tones are inverted
    return (low < ratio * high) & (step > GLARE / 2)
