"""From the settings to the picture, before any drawing or noise."""

from typing import Any

import mcmc_core as mc
from mcmc_ui.cache import cached

TINY_SIDE = 12


@cached
def read_upload(file: Any, max_side: int, even_light: bool) -> "mc.Picture":
    if file is None:
        raise mc.InputError("There is no picture yet. Upload one in the sidebar, or choose a built-in one.")
    return mc.read_picture(file.read_bytes(), max_side=max_side, even_light=even_light)


def chosen_picture(s: Any) -> Any:
    if s.picture == "upload":
        return read_upload(s.file, s.max_side, s.even_light).pixels(None if s.auto_threshold else s.threshold)
    return (
        mc.builtin_picture("ring", TINY_SIDE)
        if s.picture == "tiny"
        else mc.builtin_picture(s.picture, s.size)
    )
