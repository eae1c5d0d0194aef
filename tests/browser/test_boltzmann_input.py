from urllib.parse import parse_qs, urlparse


def setting(visit, name):
    return parse_qs(urlparse(visit.page.url).query)[name][0]


def test_a_table_is_uploaded_and_its_model_saved_and_opened_again(visit, tmp_path):
    table, model = tmp_path / "drinks.csv", tmp_path / "rbm.npz"
    table.write_text("name;tea;scones;coffee\nA;yes;yes;1\nB;no;no;5\nC;YES;yes;2\n", encoding="utf-8")
    visit.open("rbm", data="upload").upload(table)
    visit.page.get_by_text("“coffee” above 2.667").wait_for()
    with visit.page.expect_download() as download:
        visit.page.get_by_role("button", name="Save this model").click()
    download.value.save_as(model)

    visit.open("rbm", view="complete", source="file").upload(model)
    visit.click("known", 0.46, 0)
    assert setting(visit, "known") == "1??"
    visit.page.get_by_text("P(scones = 1)").first.wait_for()


def test_a_stroke_draws_on_the_digit(visit):
    visit.open("dbn", view="trip", drawing="0" * 64, n_epochs=2)
    visit.draw("up0", [(3.5, 0.5), (3.5, 7.5)])
    assert setting(visit, "drawing") == "00010000" * 8
