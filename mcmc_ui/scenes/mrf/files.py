"""Pictures coming in and going out: the preview of an upload, and the downloads."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import streamlit as st

import mcmc_core as mc
from mcmc_ui.player import Ramp, Raster, Scene
from mcmc_ui.player.component import chart
from mcmc_ui.scenes.mrf import panels
from mcmc_ui.scenes.mrf.reading import chosen_picture, read_upload
from mcmc_ui.scenes.mrf.settings import MAX_SIDE
from mcmc_ui.topic import Button, Note


def preview(s: Any) -> None:
    """The upload in grey, beside what the threshold makes of it."""
    if s.picture != "upload":
        return
    read = read_upload(s.file, s.max_side, s.even_light)
    shape, level = read.grey.shape, read.threshold if s.auto_threshold else s.threshold
    title = "Your picture, with the light evened out" if read.was_evened else "Your picture in grey"
    pictures = [
        panels.picture("grey", title, shape, [Raster(color=Ramp(read.grey, ("black", "white")))]),
        panels.picture("split", f"Dark below {level:.2f}", shape, [panels.two_tone(chosen_picture(s) > 0)]),
    ]
    chart(Scene(pictures), "mrf-preview", height=280)


def scaling_notes(s: Any) -> list[Note]:
    if s.picture != "upload":
        return []
    read = read_upload(s.file, s.max_side, s.even_light)
    if read.original_shape == read.grey.shape:
        return []
    before, after = (f"{width:,} × {height:,}" for height, width in (read.original_shape, read.grey.shape))
    text = f"Your picture was scaled down from {before} to {after} pixels."
    if s.already_noisy:
        text += " That has already averaged some of its noise away."
    larger = Button("Use more pixels", {"max_side": MAX_SIDE, "n_sweeps": min(s.n_sweeps, 100)})
    return [Note(text, "info", larger if s.max_side < MAX_SIDE else None)]


def downloads(pictures: Mapping[str, Callable[[], np.ndarray]]) -> None:
    """A button for each picture, which is made only on a click."""
    with st.container(horizontal=True):
        for name, picture in pictures.items():
            st.download_button(
                f"{name} as PNG",
                data=lambda picture=picture: mc.png_bytes(picture()),  # type: ignore[misc]
                file_name=f"{name.lower().replace(' ', '-')}.png",
                mime="image/png",
                on_click="ignore",
                icon=":material/download:",
            )
