import gzip

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mcmc_core as mc

CLEAN = """network garden {
}
variable sun {
  type discrete [ 2 ] { on, off };
}
variable water {
  type discrete [ 3 ] { low, mid, high };
}
variable grows {
  type discrete [ 2 ] { yes, no };
}
probability ( sun ) {
  table 0.7, 0.3;
}
probability ( water ) {
  table 0.2, 0.5, 0.3;
}
probability ( grows | sun, water ) {
  (off, high) 0.1, 0.9;
  (on, low) 0.4, 0.6;
  (off, low) 0.1, 0.9;
  (on, high) 0.8, 0.2;
  (on, mid) 0.9, 0.1;
  (off, mid) 0.1, 0.9;
}
"""
ROWS = CLEAN[CLEAN.index("  (off, high)") : -2]
GROWS = [[0.4, 0.9, 0.8], [0.1, 0.1, 0.1]]


def read(text):
    return mc.read_bif(text if isinstance(text, bytes) else text.encode())


@pytest.mark.parametrize(("name", "n_nodes"), [("asia", 8), ("alarm", 37), ("child", 20)])
def test_published_files_load(shared_data, name, n_nodes):
    net = mc.read_bif(shared_data / f"{name}.bif")
    assert (len(net), net.rounded_rows) == (n_nodes, [])


def test_child_keeps_its_state_names(shared_data):
    exact = mc.read_bif(shared_data / "child.bif").exact({"CO2Report": ">=7.5", "ChestXray": "Asy/Patch"})
    assert list(exact["LowerBodyO2"]) == ["<5", "5-12", "12+"]


SAME = {
    "clean": CLEAN,
    "one line": CLEAN.replace("\n", ""),
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "utf-16": CLEAN.encode("utf-16"),
    "gzip": gzip.compress(CLEAN.encode(), mtime=0),
    "no commas": CLEAN.replace(",", " ").replace("|", " "),
    "no spaces": CLEAN.replace(", ", ",").replace(" (", "(").replace(" [ ", "[").replace(" {", "{"),
    "quotes": CLEAN.replace("sun", '"sun"').replace(" on,", ' "on"').replace(" off }", ' "off" }'),
    "comments": CLEAN.replace("{\n", "{ // it's \"odd; }\n").replace("0.4,", "0.4, /* {*;\n */"),
    "properties": CLEAN.replace("{\n", '{\n property "at = {1; 2}";\n property url = http://a.b/c ;\n'),
    "title": "My garden\n# drawn up in May\n" + CLEAN,
    "capitals": CLEAN.replace("variable", "Variable").replace("table", "TABLE"),
    "tables first": CLEAN[CLEAN.index("probability") :] + CLEAN[: CLEAN.index("probability")],
    "whole table": CLEAN.replace(ROWS, "table .4 .9 .8 .1 .1 1e-1  .6 .1 .2 .9 .9 .9;"),
    "default": CLEAN.replace(ROWS, "(on, mid) .9 .1; default .1 .9; (on, low) .4 .6; (on, high) .8 .2;"),
}


@pytest.mark.parametrize("name", SAME)
def test_every_way_of_writing_one_network(name):
    net = read(SAME[name])
    assert net.names == ("sun", "water", "grows")
    assert net.states == (("on", "off"), ("low", "mid", "high"), ("yes", "no"))
    np.testing.assert_allclose(net.tables[2][..., 0], GROWS)


@pytest.mark.parametrize(
    "state", ["Very Low", "< 10", "(0_5]", "a/b", "property", "table", "très bas", '"1,5"']
)
def test_unusual_state_names(state):
    net = read(CLEAN.replace("low", state).replace("water", "soil water"))
    assert net.exact({"soil water": state.strip('"'), "sun": "on"})["grows"]["yes"] == pytest.approx(0.4)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("  (on, mid) 0.9, 0.1;\n", "", "Line 18.*no row for sun = on, water = mid"),
        ("(on, mid)", "(on, low)", "Line 23.*given before"),
        ("(on, mid)", "(on, midd)", "Line 23.*no state 'midd'. Did you mean 'mid'"),
        ("(on, mid)", "(on)", r"Line 23.*1 state\(s\) for 2"),
        ("0.4, 0.6;", "0.4, 0.6", "Line 20.*end every row with ';'"),
        ("0.4, 0.6", "0.4, 0.5", "'grows', in the row for sun = on, water = low, sums to 0.9"),
        ("0.4, 0.6", "1.4, -0.4", "holds 1.4"),
        ("0.4, 0.6", "nan, 0.6", "Line 20.*'nan' is not a probability"),
        ("0.4, 0.6", "0,4, 0,6", "Line 20.*decimals with a point"),
        ("| sun,", "| moon,", "Line 18.*no variable 'moon'"),
        ("| sun,", "| water,", "Line 19.*no state 'off'"),
        ("[ 3 ]", "[ 4 ]", r"Line 7.*3 state\(s\), but should have 4"),
        ("low, mid", "low, low", "'low' appears 2 times"),
        ("variable water", "variable sun", "Line 6.*declared twice"),
        ("discrete [ 3 ]", "continuous", "Line 6.*type discrete"),
        ("probability ( water )", "probabilty ( water )", "Line 15.*'probabilty"),
        ("probability ( water ) {\n  table 0.2, 0.5, 0.3;\n}", "", "no table for 'water'"),
        ("0.7, 0.3;\n}", "0.7, 0.3;\n", "Line 12.*never closes"),
        ("variable water", "/* variable water", "Line 6.*comment opens"),
        ("variable water", 'variable "water', "Line 6.*quotation mark opens"),
        ("( sun ) {\n  table", "( sun | grows ) {\n  default", "cycle: sun → grows → sun"),
        (CLEAN, "", "not a BIF file"),
        (CLEAN, "a,b\n1,2\n", "not a BIF file"),
        (CLEAN, '<?xml version="1.0"?><BIF/>', "XML"),
    ],
    ids=lambda text: text[:20],
)
def test_a_faulty_file_gets_its_line_and_cause(old, new, message):
    with pytest.raises(mc.InputError, match=message):
        read(CLEAN.replace(old, new))


def test_a_small_file_that_asks_for_much_memory_is_refused():
    states = ", ".join(map(str, range(200)))
    text = "".join(f"variable v{i} {{ type discrete [200] {{ {states} }}; }}" for i in range(9))
    with pytest.raises(mc.InputError, match="table entries"):
        read(text + "probability (v0 | v1, v2, v3, v4, v5, v6, v7, v8) { default 1; }")
    with pytest.raises(mc.InputError, match="larger than"):
        read(gzip.compress(b" " * 10**7))


@given(st.integers(0, len(CLEAN)), st.integers(0, 30), st.text('{}()[];,|"/*\n 019.e-a', max_size=4))
def test_a_damaged_file_gives_a_network_or_a_message(position, n_cut, inserted):
    try:
        exact = read(CLEAN[:position] + inserted + CLEAN[position + n_cut :]).exact()
    except mc.InputError as error:
        assert str(error)
    else:
        assert all(sum(row.values()) == pytest.approx(1) for row in exact.values())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("network a {" + "property{}" * 50_000, "never closes"),
        (CLEAN + "probability (sun) {" + "a;" * 10**6 + "}", "over 100,000 lines or statements"),
        ("a\n" * 10**6, "over 100,000 lines or statements"),
        (CLEAN.replace("low, mid,", "s," * 10**5), "states of 'water' must be at most 255"),
        (CLEAN.replace("table 0.7, 0.3;", "default 1, 0; default 0, 1;"), "second 'default'"),
    ],
    ids=["endless properties", "statements", "lines", "states", "two defaults"],
)
def test_what_fuzzing_found(text, message):
    with pytest.raises(mc.InputError, match=message):
        read(text)
