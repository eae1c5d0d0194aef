"""A faulty scene must fail in Python, not draw something false in the browser."""

import json
import struct

import numpy as np
import pytest

from mcmc_ui.player import Axis, Caption, Line, Panel, PerStep, Pick, Points, Ramp, Raster, Scene
from mcmc_ui.player.wire import encode, mathml


def packed(*layers, **scene):
    data = encode(Scene([Panel("a", layers, Axis("<a href='x'>"))], **{"n_steps": 3, **scene}))
    (length,) = struct.unpack_from("<I", data)
    header = json.loads(data[4 : 4 + length])
    assert (4 + length) % 8 == 0

    def array(entry):
        return np.frombuffer(data, entry["dtype"], entry["length"], 4 + length + entry["offset"])

    return header["panels"][0], array


@pytest.mark.parametrize(
    "values", [[0, 255], [-1, 127], [0, 256], [-40_000, 1], [0, 2**40], [1e9 + 0.1, np.nan]]
)
def test_numbers_arrive_unchanged(values):
    panel, array = packed(Points(np.array(values), np.arange(2.0)))
    np.testing.assert_array_equal(array(panel["layers"][0]["x"]), values)


def test_rows_take_over_at_their_steps():
    panel, array = packed(Points(PerStep([5.0, 6.0], at=[1, 3]), 0))
    assert array(panel["layers"][0]["x"]["row"]).tolist() == [-1, 0, 0, 1]


def test_a_ramp_clips_and_leaves_nan_clear():
    panel, array = packed(Raster(color=Ramp([[-9, 0, 1, 9, np.nan]], low=-1, high=1)))
    assert array(panel["layers"][0]["color"]["index"]).tolist() == [0, 127, 254, 254, 255]


def test_axis_labels_stay_text():
    assert packed()[0]["xaxis"]["title"]["text"] == "&lt;a href='x'&gt;"


@pytest.mark.parametrize(
    ("layer", "scene", "fault"),
    [
        (Points([1, 2], [1, 2, 3]), {}, "differ in length"),
        (Points(PerStep([1, 2]), 0), {}, "2 rows"),
        (Points(PerStep([1], row=[0, 0, 1]), 0), {}, "row past"),
        (Line([1, 2], [1, 2], born=[2, 1]), {}, "rising"),
        (Points(0, 0, color=Pick(["red"], 0)), {}, "not a colour"),
        (Points(0, 0), {"captions": [Caption("", "<<A>>")]}, "slots"),
        (Points(0, 0), {"captions": [Caption("")], "caption": [0, 0, 0, 1]}, "not among"),
        (Points(0, 0), {"grid": "a b"}, "grid"),
    ],
)
def test_a_faulty_scene_is_refused(layer, scene, fault):
    with pytest.raises(ValueError, match=fault):
        packed(layer, **scene)


def test_slots_keep_their_order_and_format():
    markup = mathml(r"\frac{<<top:exp>>}{<<bottom>>} = +1")
    assert markup.index('data-slot="top:exp"') < markup.index('data-slot="bottom:"')
    assert 'form="prefix"' in markup
