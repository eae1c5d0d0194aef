"""Users' text stays text, wherever it goes."""

import ast
import csv
import io

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from mcmc_core import Comparison
from mcmc_ui.course import CHAPTERS
from mcmc_ui.exports import link
from mcmc_ui.exports.page import lecture_page
from mcmc_ui.exports.script import script
from mcmc_ui.lessons.slide import Slide
from mcmc_ui.report import numbers_html
from mcmc_ui.safe_text import csv_bytes, plain


@given(st.text("*_`[]()<>!#|~$:@.-&;\\ \nab1w/", min_size=1).filter(str.strip))
def test_markdown_shows_exactly_the_text(text):
    opening, inline, _ = MarkdownIt().enable(["table", "strikethrough"]).parse(plain(text))
    assert opening.type == "paragraph_open"
    assert [token.type for token in inline.children] == ["text"]
    assert inline.children[0].content.replace("\u2060", "") == " ".join(text.split())


def test_a_spreadsheet_gets_no_formula_and_numbers_stay_numbers():
    frame = pd.DataFrame(
        {"=name": ["=1+1", "@x", " +cmd", "-3.5", "plain", None], "x": [-1.5, 2, 3, 4, 5, 6]}
    )
    frame["kind"] = pd.Categorical(["-a"] * 6)
    rows = list(csv.reader(io.StringIO(csv_bytes(frame).decode("utf-8-sig"))))
    assert [row[0] for row in rows] == ["'=name", "'=1+1", "'@x", "' +cmd", "-3.5", "plain", ""]
    assert rows[1][1:] == ["-1.5", "'-a"]


def test_html_holds_no_markup_from_users():
    attack = "</script></title><img src=x onerror=alert(1)>"
    assert b"<img" not in lecture_page(attack, [Slide({"text": attack})])
    assert "<img" not in numbers_html(
        [Comparison(attack, float("nan"), attack, attack, missing=attack, help=attack)]
    )


@given(st.text("'\"\\\n{}#x", max_size=30))
def test_a_formula_stays_a_string_in_the_script(formula):
    topic = CHAPTERS["metropolis-hastings"].topic
    code = script(topic, topic.parse({"target": "formula", "formula": formula})[0])
    (settings,) = (node for node in ast.parse(code).body if getattr(node, "name", "") == "Settings")
    assert {field.target.id: ast.literal_eval(field.value) for field in settings.body}["formula"] == formula


@pytest.mark.parametrize(
    ("url", "private"),
    [
        ("http://localhost:8501/mrf", True),
        ("http://127.0.0.1/", True),
        ("http://[::1]:8501/", True),
        ("http://0.0.0.0:8501/", True),
        ("http://192.0.2.7:8501/", False),
        ("https://example.edu/lab/mrf", False),
    ],
)
def test_which_addresses_a_room_can_reach(url, private):
    assert link.is_private(url) == private


def test_the_link_uses_the_network_address_only_when_the_server_does(monkeypatch):
    monkeypatch.setattr(link.net_util, "get_internal_ip", lambda: "192.0.2.7")
    for address, host in [("127.0.0.1", "localhost"), ("0.0.0.0", "192.0.2.7")]:
        monkeypatch.setattr(link.config, "get_option", lambda _, address=address: address)
        assert link.link("http://localhost:8501/mrf", {"f": "x+1&y"}) == f"http://{host}:8501/mrf?f=x%2B1%26y"
