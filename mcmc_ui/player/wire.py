"""A scene as the bytes that the browser reads: a JSON header, then the arrays, aligned to 8 bytes.

Encoding checks every shape and colour, so that a faulty scene fails in Python, where tests see it.
"""

import functools
import json
import math
import re
import struct
from collections.abc import Mapping, Sequence
from dataclasses import fields
from typing import Any

import numpy as np
from latex2mathml.converter import convert

from mcmc_ui.player.figure import axis_layout, contour_trace, placements
from mcmc_ui.player.layers import Contours, Histogram, Layer, Raster, Text
from mcmc_ui.player.scene import Caption, Panel, Scene
from mcmc_ui.player.values import PerStep, Pick, Ramp
from mcmc_ui.theme import COLORS

SLOT = re.compile(r"<<(\w+)(?::([^<>]+))?>>")
_SIGN = re.compile(r"(&#x000(?:3D|28|2C);</mo>)<mo>(&#x0002B;|&#x02212;)")
# latex2mathml gives these too little space, or too much.
_REPAIRS = {"<mi>&#x0007E;</mi>": "<mo>∼</mo>", '<mo stretchy="false">&#x0007C;</mo>': "<mi>|</mi>"} | {
    f"<{tag}>{name}</{tag}>": f'<mo lspace="0.15em" rspace="0.1em">{name}</mo>'
    for tag, name in [("mi", "ln"), ("mi", "log"), ("mi", "exp"), ("mo", "min"), ("mo", "max")]
}
RAMP_TOP = 254  # a ramp's values become bytes; 255 is kept for NaN


def encode(scene: Scene, warning: str = "") -> bytes:
    """The scene's bytes. ``warning`` is a banner that stays on the picture."""
    packer = _Packer(int(scene.n_steps))
    which = np.asarray(scene.caption)
    if scene.captions and not 0 <= which.min() <= which.max() < len(scene.captions):
        raise ValueError("A step's caption is not among the scene's captions.")
    header = {
        "nSteps": packer.n_steps,
        "stepName": scene.step_name,
        "description": scene.description or ". ".join(panel.title for panel in scene.panels if panel.title),
        "warning": warning,
        "places": placements(scene),
        "panels": [packer.panel(panel) for panel in scene.panels],
        "captions": [_caption(caption, scene.slots) for caption in scene.captions],
        "caption": packer.value(PerStep(which) if which.ndim else which),
        "slots": {name: packer.slot(value) for name, value in scene.slots.items()},
    }
    text = json.dumps(header, allow_nan=False, default=np.generic.item).encode()
    text += b" " * (-(len(text) + 4) % 8)
    return b"".join([struct.pack("<I", len(text)), text, *packer.chunks])


def _caption(caption: Caption, slots: Mapping[str, Any]) -> dict[str, Any]:
    pieces = [caption.formula] if isinstance(caption.formula, str) else caption.formula
    unknown = {name for text in pieces for name, _ in SLOT.findall(text)} - {*slots, "step"}
    if unknown:
        raise ValueError(f"The formula uses slots that the scene lacks: {sorted(unknown)}.")
    return {
        "words": caption.words,
        "formula": [mathml(piece) for piece in pieces if piece],
        "color": _role(caption.color),
    }


@functools.lru_cache(maxsize=512)
def mathml(latex: str) -> str:
    """MathML in which each slot is an empty ``<mn data-slot="name:format">``."""
    slots = SLOT.findall(latex)
    markup = convert(SLOT.sub(r"{\\text{SLOT}}", latex), display="block")
    markup = _SIGN.sub(r'\1<mo form="prefix">\2', markup)  # the + of "= +1" is a sign, and takes no space
    for written, meant in _REPAIRS.items():
        markup = markup.replace(written, meant)
    for name, style in slots:
        markup = markup.replace("<mtext>SLOT</mtext>", f'<mn data-slot="{name}:{style}"></mn>', 1)
    if "SLOT" in markup:
        raise ValueError(f"A slot cannot stand inside \\text: {latex}")
    return markup


def _role(color: str) -> str:
    if color not in COLORS:
        raise ValueError(f"{color!r} is not a colour of the theme.")
    return color


class _Packer:
    """Turns layers into JSON, and gathers their arrays."""

    def __init__(self, n_steps: int) -> None:
        self.n_steps = n_steps
        self.chunks: list[bytes] = []
        self._offsets: dict[bytes, int] = {}  # an array that several layers use is sent once
        self._size = 0

    def panel(self, panel: Panel) -> dict[str, Any]:
        plain = ("key", "title", "equal", "pointer", "brush")
        return {name: getattr(panel, name) for name in plain} | {
            "xaxis": axis_layout(panel, "x"),
            "yaxis": axis_layout(panel, "y"),
            "layers": [layer for layer in map(self.layer, panel.layers) if layer],
        }

    def layer(self, layer: Layer) -> dict[str, Any] | None:
        packed: dict[str, Any] = {"kind": type(layer).__name__}
        if isinstance(layer, Contours):
            trace = contour_trace(layer)
            style = {"name": layer.name, "fill": layer.fill, "color": self.color(layer.color)}
            return packed | style | {"trace": trace | {"z": self.array(trace["z"])}}
        for name in (field.name for field in fields(layer)):
            value = getattr(layer, name)
            if name in ("color", "outline") and value is not None:
                packed[name] = self.color(value, bits=isinstance(layer, Raster))
            elif name == "slots":
                packed[name] = {slot: self.slot(content) for slot, content in value.items()}
            elif isinstance(layer, Text) and name == "text" and not isinstance(value, str | Pick):
                packed[name] = self.value(Pick(value, np.arange(len(value))))
            else:
                packed[name] = self.value(value)
        if layer.born is not None and (
            np.ndim(layer.born) != 1 or np.any(np.diff(np.asarray(layer.born, float)) < 0)
        ):
            raise ValueError(f"born must be a rising array, in a {packed['kind']} layer.")
        if isinstance(layer, Raster):
            return packed
        skip = "edges" if isinstance(layer, Histogram) else None
        attributes = [value for name, value in packed.items() if name != skip] + list(
            packed.get("slots", {}).values()
        )
        counts = {count for count in map(_n_items, attributes) if count is not None}
        if len(counts) > 1:
            raise ValueError(f"The arrays of a {packed['kind']} layer differ in length: {sorted(counts)}.")
        packed["n"] = counts.pop() if counts else 1
        return packed if packed["n"] or layer.name else None

    def color(self, color: str | Pick | Ramp, bits: bool = False) -> Any:
        if isinstance(color, str):
            return _role(color)
        if isinstance(color, Pick):
            return {
                "options": [_role(role) for role in color.options],
                "index": self.value(color.index, bits),
            }
        source = color.values
        numbers = np.asarray(source.values if isinstance(source, PerStep) else source, dtype=np.float32)
        scaled = (numbers - np.float32(color.low)) * np.float32(RAMP_TOP / ((color.high - color.low) or 1))
        levels = np.where(np.isnan(scaled), RAMP_TOP + 1, scaled.clip(0, RAMP_TOP) + 0.5).astype(np.uint8)
        index = PerStep(levels, source.at, source.row) if isinstance(source, PerStep) else levels
        return {"ramp": [_role(role) for role in color.colors], "index": self.value(index)}

    def slot(self, value: Any) -> Any:
        """A slot's value. Whole numbers are marked, so that they are written out in full."""
        numbers = value.values if isinstance(value, PerStep) else value
        whole = not isinstance(value, str | Pick) and np.asarray(numbers).dtype.kind in "iub"
        return {"content": self.value(value), "whole": whole}

    def value(self, value: Any, bits: bool = False) -> Any:
        if value is None or isinstance(value, str):
            return value
        if isinstance(value, Pick):
            return {"options": [str(option) for option in value.options], "index": self.value(value.index)}
        if isinstance(value, PerStep):
            return self.per_step(value, bits)
        if np.ndim(value) == 0:
            number = np.asarray(value).item()
            return number if math.isfinite(number) else {"number": json.dumps(number)}
        return self.array(np.asarray(value), bits)

    def per_step(self, value: PerStep, bits: bool) -> dict[str, Any]:
        values = np.asarray(value.values)
        row = value.row
        if value.at is not None:
            row = np.searchsorted(np.asarray(value.at), np.arange(self.n_steps + 1), side="right") - 1
        n_rows = len(values if row is None else np.asarray(row))
        if n_rows not in (self.n_steps, self.n_steps + 1):
            raise ValueError(f"A PerStep has {n_rows} rows, but the scene has {self.n_steps} steps.")
        if row is not None and np.max(row, initial=-1) >= len(values):
            raise ValueError(f"A PerStep asks for a row past its {len(values)}.")
        return {"rows": self.array(values, bits), "row": self.value(row), "lag": self.n_steps + 1 - n_rows}

    def array(self, array: np.ndarray, bits: bool = False) -> dict[str, Any]:
        shape: Sequence[int] = array.shape
        if array.dtype == bool:
            array = np.packbits(array, axis=-1) if bits else array.view(np.uint8)
        else:
            bits = False
            if array.dtype.kind in "iu":
                low, high = array.min(initial=0), array.max(initial=0)
                fits = (
                    kind
                    for kind in ("u1", "i1", "i2", "i4")
                    if np.iinfo(kind).min <= low and high <= np.iinfo(kind).max
                )
                array = array.astype(next(fits, "f8"), copy=False)
            elif array.dtype != np.float32:
                array = array.astype(np.float64, copy=False)
        data = array.tobytes()
        if data not in self._offsets:
            self._offsets[data] = self._size
            self.chunks += [data, bytes(-len(data) % 8)]
            self._size += len(data) + -len(data) % 8
        return {
            "dtype": array.dtype.name,
            "offset": self._offsets[data],
            "length": array.size,
            "shape": shape,
            "bits": bits,
        }


def _n_items(packed: Any) -> int | None:
    """How many items a packed attribute speaks of; None if it is the same for all."""
    if not isinstance(packed, dict):
        return None
    if "shape" in packed and "dtype" in packed:
        return packed["shape"][0]
    if "rows" in packed and "lag" in packed:
        return packed["rows"]["shape"][1] if len(packed["rows"]["shape"]) > 1 else None
    return _n_items(packed.get("index", packed.get("content")))
