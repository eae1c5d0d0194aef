"""Serving a class: safe defaults, visitors kept apart, and a path prefix."""

import tomllib

from PIL import Image

from benchmarks.dashboard import LAUNCH, ROOT, Server


def test_the_defaults_are_private(server):
    config = tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text(encoding="utf-8"))
    assert config["browser"]["gatherUsageStats"] is False
    assert config["client"]["showErrorDetails"] == "type"
    # The server was started from another folder, so it has found the config beside its launcher.
    assert f"URL: http://127.0.0.1:{server.port}" in server.log
    assert "Network URL" not in server.log


def test_an_upload_stays_with_its_visitor_also_under_a_prefix_and_with_no_kernel_cache(visitor, tmp_path):
    Image.radial_gradient("L").resize((40, 40)).save(tmp_path / "private.png")
    # A locator that never finds a folder leaves numba as a read-only install does.
    no_cache = {"NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator", "NUMBA_CACHE_DIR": ""}
    with Server([*LAUNCH, "--server.baseUrlPath=course/lab"], env=no_cache) as server:
        owner, other = (visitor(f"{server.url}/course/lab") for _ in range(2))
        owner.open("mrf", picture="upload").upload(tmp_path / "private.png")
        assert owner.player.is_visible()
        other.page.goto(owner.page.url)
        other.page.get_by_text("Upload it").wait_for()
        assert other.player.count() == 0
        assert "private.png" not in other.open("mrf").page.url
        for visit in (owner, other):
            visit.page.close()
