"""What holds for every view of every page, whatever its settings."""

import dataclasses
import io
import json
import re
import runpy
import struct

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mcmc_core import InputError
from mcmc_ui.course import CHAPTERS
from mcmc_ui.exports.page import run_page
from mcmc_ui.exports.script import notebook, script
from mcmc_ui.result import compute
from mcmc_ui.safe_text import csv_bytes
from mcmc_ui.settings import Choice, Number, Toggle, as_text, controls
from mcmc_ui.state import PAGE_TAG, STEP, PageState

VIEWS = [(slug, view.key) for slug, chapter in CHAPTERS.items() for view in chapter.topic.views]
every_view = pytest.mark.parametrize(("slug", "view"), VIEWS)


def opened(slug, view):
    topic = CHAPTERS[slug].topic
    return PageState(topic, topic.parse({"view": view})[0], slug)


def header_of(result):
    (length,) = struct.unpack_from("<I", result.scene)
    return json.loads(result.scene[4 : 4 + length])


def check_outcome(state, may_refuse):
    """A result with nothing undefined in its words, or a message."""
    try:
        result = compute(state.topic, state.settings)
    except InputError as error:
        if not may_refuse:
            raise
        assert len(str(error)) > 20
        return
    header = header_of(result)
    words = [*map(str, result.numbers.values()), *(note.text for note in result.notes)]
    words += [caption["words"] for caption in header["captions"]] + [p["title"] for p in header["panels"]]
    assert not [text for text in words if re.search(r"\b(nan|inf|None)\b(?! of)", text)], state.link()
    for caption in header["captions"]:
        assert set(re.findall(r"<<(\w+)", caption["words"])) <= {*header["slots"], "step"}


def options_of(state, control):
    if isinstance(control, Toggle):
        return [True, False]
    if not isinstance(control, Choice):
        return []
    return list(
        control.options(state.topic.effective(state.settings))
        if callable(control.options)
        else control.options
    )


@pytest.mark.parametrize("slug", CHAPTERS)
def test_every_setting_is_explained_and_used(slug):
    topic = CHAPTERS[slug].topic
    known = controls(topic.settings)
    placed = {
        entry
        for view in topic.views
        for entry in (*view.controls, *view.more, *view.below)
        if isinstance(entry, str)
    }
    assert not {PAGE_TAG, STEP} & set(known)
    assert [name for name in placed if not known[name].help] == []
    assert set(known) - {"view", "seed"} == (
        placed | {name for view in topic.views for name in view.hidden}
    ) - {"seed"}


@every_view
def test_the_default_run_explains_itself(slug, view):
    state = opened(slug, view)
    check_outcome(state, may_refuse=False)
    result = compute(state.topic, state.settings)
    assert result.numbers
    assert header_of(result)["captions"]
    assert state.topic.view(state.settings).source


@every_view
def test_the_link_holds_the_whole_run(slug, view):
    state = opened(slug, view)
    query = {name: as_text(value) for name, value in state.topic.written(state.settings).items()}
    assert state.topic.parse(query) == (state.settings, {})


@every_view
def test_the_exports_give_the_numbers_on_the_page(slug, view, tmp_path, capsys):
    state = opened(slug, view)
    result = compute(state.topic, state.settings)
    code = script(state.topic, state.settings)
    assert "mcmc_ui" not in code and "streamlit" not in code
    (tmp_path / "run.py").write_text(code, encoding="utf-8")
    runpy.run_path(str(tmp_path / "run.py"), run_name="__main__")
    assert capsys.readouterr().out.splitlines() == [str(number) for number in result.numbers.values()]
    cells = json.loads(notebook(state.topic, state.settings))["cells"]
    assert cells[1]["source"] in code
    assert code.endswith("\n\n\n".join(cell["source"] for cell in cells[2:]) + "\n")
    frame = state.topic.view(state.settings).data(result.settings, result.run)
    assert pd.read_csv(io.BytesIO(csv_bytes(frame)), skip_blank_lines=False).shape == frame.shape != (0, 0)
    assert len(run_page(state.topic, result, None)) < 4_000_000


@every_view
def test_every_option_gives_a_result_or_a_message(slug, view):
    start = opened(slug, view)
    for name in start.topic.active(start.settings):
        for option in options_of(start, controls(start.settings)[name]):
            state = dataclasses.replace(start)
            state.change({name: option})
            assert state.refused == {}
            check_outcome(state, may_refuse=True)


@every_view
@settings(max_examples=6)
@given(data=st.data())
def test_extreme_settings_give_a_result_or_a_message(slug, view, data):
    """The largest sizes take seconds each, so benchmarks/extremes.py runs those."""
    state = opened(slug, view)
    for _ in range(4):
        name = data.draw(st.sampled_from(state.topic.active(state.settings)))
        control = controls(state.settings)[name]
        values = options_of(state, control)
        if isinstance(control, Number):
            values = [control.low] if control.whole and control.high > 12 else [control.low, control.high]
        if values:
            state.change({name: data.draw(st.sampled_from(values))})
    check_outcome(state, may_refuse=True)
