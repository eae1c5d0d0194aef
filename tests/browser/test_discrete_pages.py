from urllib.parse import unquote_plus

from playwright.sync_api import expect

import mcmc_core as mc
from mcmc_ui.scenes.bayes_nets.layout import lay_out

COINS = """variable first { type discrete [2] { heads, tails }; }
variable second { type discrete [2] { heads, tails }; }
probability (first) { table 0.25, 0.75; }
probability (second | first) { (heads) 0.9, 0.1; (tails) 0.1, 0.9; }
"""


def test_a_click_sets_the_start_and_a_matrix_is_uploaded(visit, tmp_path):
    visit.open("markov-chains").click("graph", 0.5, 0)
    assert "start=2" in visit.page.url
    (tmp_path / "P.csv").write_text(";sun;rain\nsun;0,9;0,1\nrain;1/2;1/2\n", encoding="utf-8")
    visit.open("markov-chains", chain="file").upload(tmp_path / "P.csv")
    expect(visit.page.locator(".lab-cards").first).to_contain_text("0.8333")


def test_a_network_is_uploaded_and_a_click_sets_evidence(visit, tmp_path):
    (tmp_path / "coins.bif").write_text(COINS, encoding="utf-8")
    visit.open("bayes-nets", network="file").upload(tmp_path / "coins.bif")
    visit.click("network", *lay_out(mc.read_bif(COINS.encode())).places[1])
    assert "second = heads" in unquote_plus(visit.page.url)
    expect(visit.page.locator(".lab-cards").first).to_contain_text("exact: 0.75")
