from urllib.parse import unquote


def test_a_click_adds_a_point(visit):
    visit.open("gmm", data="eight")
    n_steps = visit.step
    visit.click("cloud", 3.5, 2.5)
    assert "added=[[3." in unquote(visit.page.url)
    assert visit.step == n_steps + 1  # the new point has a step of its own


def test_an_upload_is_previewed_clustered_and_given_back(visit, tmp_path):
    rows = [f"p{i};{i % 2 * 10 + i / 100:.2f};{i % 5}".replace(".", ",") for i in range(30)]
    path = tmp_path / "mine.csv"
    path.write_text("\n".join(["name;mass;age", "=1+1;;3", *rows]), encoding="utf-8")
    visit.open("gmm", data="upload").upload(path)
    visit.page.get_by_text("Read 31 rows and 3 columns").wait_for()
    with visit.page.expect_download() as download:
        visit.page.get_by_role("button", name="Download the rows with their clusters").click()
    lines = download.value.path().read_text(encoding="utf-8-sig").splitlines()
    assert lines[:2] == ["name,mass,age,cluster,P(cluster 1),P(cluster 2)", "'=1+1,,3.0,,,"]
    clusters = [line.split(",")[3] for line in lines[2:]]
    assert clusters in (["1", "2"] * 15, ["2", "1"] * 15)
