from dataclasses import dataclass

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcmc_core import InputError
from mcmc_ui import settings as fields
from mcmc_ui.cache import cached, remember, size_in_bytes
from mcmc_ui.controls import log_stops
from mcmc_ui.settings import Settings, Upload, as_text, controls
from mcmc_ui.state import PageState
from mcmc_ui.topic import Topic, View


@dataclass(frozen=True)
class Example(Settings):
    kind: str = fields.choice(
        "a", {"a": "A", "b": "B"}, "Kind", "?", resets=["start"], then=lambda s: {"n": 7}
    )
    n: int = fields.slider(10, 1, 100, "N", "?")
    sigma: float = fields.slider(1.0, 0.01, 100, "Sigma", "?", log=True)
    start: float | None = fields.number(None, -5, 5, "Start", "?")
    wrong: bool = fields.mistake("Wrong", "?", when=lambda s: s.kind == "b")
    formula: str = fields.text("x", "Formula", "?", max_chars=20)
    columns: tuple = fields.choices([], {"x": "X", "y": "Y"}, "Columns", "?", most=2)
    points: tuple = fields.rows("Points", "number", 3, (2, 2))
    file: Upload | None = fields.upload("File", "?", ["csv"])
    zoom: int = fields.slider(1, 1, 4, "Zoom", "?", display=True)


def view(key, names):
    return View(key=key, title=key, run=None, scene=None, numbers=None, data=None, controls=names)


TOPIC = Topic("example", Example, [view("all", list(controls(Example))), view("few", ["n"])])
GOOD = st.fixed_dictionaries(
    {
        "kind": st.just("b"),
        "n": st.integers(1, 100),
        "sigma": st.floats(0.01, 100),
        "start": st.none() | st.floats(-5, 5),
        "wrong": st.booleans(),
        "formula": st.text(max_size=20),
        "columns": st.lists(st.sampled_from("xy"), max_size=2),
        "points": st.lists(st.tuples(st.floats(-1e9, 1e9), st.floats(-1e9, 1e9)), max_size=3),
        "file": st.none() | st.just(Upload.of("a: b.csv", b"1")),
    }
)


@given(GOOD)
def test_settings_come_back_from_a_link_unchanged(raw):
    settings, refused = TOPIC.parse(raw)
    assert refused == {}
    link = {name: as_text(value) for name, value in TOPIC.written(settings).items()}
    assert TOPIC.parse(link) == (settings, {})


@given(
    st.sampled_from(list(controls(Example))), st.text() | st.from_type(float) | st.lists(st.lists(st.text()))
)
def test_any_value_is_taken_or_refused_with_the_old_one_kept(name, raw):
    settings, refused = TOPIC.parse({name: raw})
    assert hash(settings)
    assert not refused or settings == TOPIC.parse({})[0]


@pytest.mark.parametrize(
    ("name", "raw", "reason"),
    [
        ("n", "101", "at most 100"),
        ("n", "2.5", "whole"),
        ("n", "9" * 5000, "finite"),
        ("sigma", "nan", "finite"),
        ("sigma", "1,5", "must be a number"),
        ("kind", "c", "one of 'a', 'b'"),
        ("view", "gone", "one of 'all', 'few'"),
        ("wrong", "maybe", "one of"),
        ("formula", "x" * 21, "at most 20"),
        ("points", "[[1,2,3]]", "from 2 to 2"),
        ("points", "[[1,NaN]]", "finite"),
        ("points", "[" * 100_000, "list"),
        ("file", "../../etc/passwd", "uploaded file"),
        ("colour", "red", "no such setting"),
    ],
    ids=lambda value: value[:12],
)
def test_a_bad_value_is_named_and_the_good_ones_are_kept(name, raw, reason):
    settings, refused = TOPIC.parse({"seed": "5", name: raw})
    assert list(refused) == [name]
    assert reason in refused[name]
    assert settings == TOPIC.parse({"seed": 5})[0]


def test_a_run_never_sees_a_setting_that_is_out_of_view():
    assert not TOPIC.effective(TOPIC.parse({"kind": "a", "wrong": True})[0]).wrong
    assert TOPIC.effective(TOPIC.parse({"view": "few", "n": 3, "sigma": 9})[0]) == Example(view="few", n=3)
    zoomed = TOPIC.parse({"zoom": 3})[0]
    assert (TOPIC.effective(zoomed).zoom, TOPIC.effective(zoomed, for_run=True).zoom) == (3, 1)


def test_a_change_brings_those_that_follow_from_it():
    state = PageState(TOPIC, TOPIC.parse({"start": 2})[0], "example")
    state.change({"kind": "b"})
    assert (state.settings.start, state.settings.n) == (None, 7)
    state.change({"kind": "a", "n": 50})
    assert state.settings.n == 50


def test_a_link_cannot_open_another_visitors_cached_upload():
    read = cached(lambda file: file.read_bytes())
    mine = Upload.of("marks.csv", b"secret")
    assert read(mine) == b"secret"
    with pytest.raises(InputError, match="Upload it"):
        read(Upload(mine.name, mine.digest))


def test_the_cache_computes_once_and_counts_what_a_view_keeps_alive():
    import numpy as np

    calls = []
    assert [remember("once", lambda: calls.append(1) or 4) for _ in range(2)] == [4, 4]
    assert calls == [1]
    whole = np.zeros(1_000_000)
    assert size_in_bytes({"a": whole[:1], "b": (whole[1:2],)}) == pytest.approx(8e6, rel=0.01)


def test_logarithmic_sliders_stop_at_round_numbers():
    assert sorted(log_stops(0, 12, whole=True)) == [0, 1, 2, 3, 5, 7, 10, 12]
    assert {0.1, 0.3, 2.4, 10.0} <= log_stops(0.1, 10.0, whole=False)
