"""Each page's script under Streamlit's own test runner: widgets, the address, and damaged links."""

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from streamlit.testing.v1 import AppTest

from mcmc_ui import MAIN_SCRIPT
from mcmc_ui.course import CHAPTERS
from mcmc_ui.settings import controls

DAMAGE = [
    "",
    "-1",
    "1e999",
    "nan",
    "0",
    "true",
    "[]",
    "[[]]",
    '[["a"]]',
    '["?"]',
    "[[1e9,-1e9]]",
    "<b>%",
    "x" * 70_000,
]


def opened(slug, **query):
    app = AppTest.from_file(str(MAIN_SCRIPT), default_timeout=120).run()
    app.switch_page(str(CHAPTERS[slug].script)).query_params.update(query)
    app.run()
    assert not app.exception, (query, app.exception[0].stack_trace)
    return app


@pytest.mark.parametrize("slug", CHAPTERS)
def test_every_view_and_tab_is_drawn(slug):
    for view in CHAPTERS[slug].topic.views:
        app = opened(slug, view=view.key)
        assert app.query_params["page"] in (slug, [slug])
        for tab in [tab.label for tab in app.tabs][1:]:
            app.session_state[f"{slug}-tab"] = tab
            app.run()
            assert not app.exception, (view.key, tab, app.exception[0].stack_trace)
            filled = [shown.label for shown in app.tabs if shown.children]
            assert filled == [tab]  # a closed tab costs nothing


@pytest.mark.parametrize("slug", CHAPTERS)
@settings(max_examples=8, phases=[Phase.generate])
@given(data=st.data())
def test_a_damaged_link_gives_a_run_or_a_message(slug, data):
    topic = CHAPTERS[slug].topic
    view = data.draw(st.sampled_from(topic.views)).key
    names = [*topic.active(topic.parse({"view": view})[0]), "step", next(reversed(controls(topic.settings)))]
    damaged = data.draw(
        st.dictionaries(st.sampled_from(names), st.sampled_from(DAMAGE), min_size=1, max_size=3)
    )
    app = opened(slug, **{"view": view} | damaged)
    refused = topic.parse({name: value for name, value in damaged.items() if name != "step"})[1]
    assert len([box for box in app.warning if "was not used" in box.value]) >= len(refused)
    assert app.tabs or app.error


def test_another_pages_settings_are_ignored():
    app = opened("mrf", page="rejection", seed="9", width="2")
    assert app.number_input(key="mrf-seed-0").value == 0
    assert not [box for box in app.warning if "link" in box.value]


def test_a_fault_leaves_the_settings_and_a_remedy_mends_it():
    app = opened("rejection", target="cauchy", n_darts="500")
    assert not app.tabs
    assert "tails" in app.error[0].value
    app.main.button[0].click().run()
    assert app.tabs
    assert app.session_state["state-rejection"].settings.n_darts == 500
