"""docs/limits.md states every limit, and as the code has it."""

import pkgutil
import re
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "limits.md").read_text(encoding="utf-8")
# These steer a method, and refuse nothing.
INTERNAL = {
    *("MAX_LISTED_STATES", "MAX_TIED_BLOCK_ENTRIES", "MAX_ENTRIES_PER_NODE", "MAX_SEARCHED_STATES"),
    *("MAX_CACHED_BYTES", "MAX_NUMBER_LENGTH", "MAX_WIDTHS", "MAX_ROUNDING"),
    "mcmc_core.gibbs_sampling.mesh.MAX_CELLS",
}


def stated():
    limits = {}
    for package, rows in re.findall(r"Constant in `(\w+)` \|\n.*\n((?:\|.*\n)+)", PAGE):
        for row in rows.splitlines():
            _, value, _, name, _ = row.split("|")
            limits[f"{package}.{name.strip(' `')}"] = float(value.replace(",", ""))
    return limits


def test_each_stated_limit_is_its_constant():
    assert stated() == {name: pkgutil.resolve_name(name) for name in stated()}
    config = tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text(encoding="utf-8"))
    assert f"uploads of up to {config['server']['maxUploadSize']} MB" in PAGE


def test_each_limit_of_the_library_is_stated():
    defined = {
        ".".join([*path.relative_to(ROOT).with_suffix("").parts, name])
        for path in ROOT.glob("mcmc_core/**/*.py")
        for name in re.findall(r"^(MAX_\w+) =", path.read_text(encoding="utf-8"), re.MULTILINE)
        if name not in INTERNAL
    }
    assert defined - INTERNAL == {name for name in stated() if name.startswith("mcmc_core")}
