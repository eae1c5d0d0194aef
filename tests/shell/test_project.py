"""The rules that hold for the project as a whole."""

import ast
import re
import runpy
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

import mcmc_core

ROOT = Path(__file__).parents[2]
EXAMPLES = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)
DOCS = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
DECLARED = [Requirement(line) for line in PROJECT["dependencies"]]


def test_the_core_loads_no_user_interface():
    code = (
        "import sys, mcmc_core as mc; [getattr(mc, name) for name in mc.__all__]; "
        "print(*{name.split('.')[0] for name in sys.modules})"
    )
    loaded = subprocess.run(
        [sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True, check=True
    )
    assert "numba" in loaded.stdout.split()
    assert not {"streamlit", "plotly", "mcmc_ui"} & set(loaded.stdout.split())


def test_the_product_imports_only_what_it_declares():
    from importlib.metadata import packages_distributions

    declared = {wanted.name for wanted in DECLARED}
    owners = packages_distributions()
    for path in [*ROOT.glob("mcmc_*/**/*.py"), *ROOT.glob("pages/*.py")]:
        for node in ast.parse(path.read_text(encoding="utf-8")).body:
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            names += [node.module] if isinstance(node, ast.ImportFrom) else []
            for top in {name.split(".")[0] for name in names} - {*sys.stdlib_module_names, "mcmc_core"}:
                if top == "mcmc_ui":
                    assert "mcmc_core" not in path.parts, path
                else:
                    assert {owner.lower().replace("_", "-") for owner in owners[top]} & declared, (
                        f"{path}: {top}"
                    )


def test_the_pins_satisfy_the_declared_dependencies():
    pins = [
        Requirement(line) for line in (ROOT / "requirements.txt").read_text(encoding="utf-8").splitlines()
    ]
    for wanted in DECLARED:
        versions = [next(iter(pin.specifier)).version for pin in pins if pin.name == wanted.name]
        assert versions and all(version in wanted.specifier for version in versions), wanted


@pytest.mark.parametrize(
    "path",
    [path for path in DOCS if EXAMPLES.search(path.read_text(encoding="utf-8"))],
    ids=lambda path: path.name,
)
def test_the_manuals_examples_run(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("examples.py").write_text(
        "\n".join(EXAMPLES.findall(path.read_text(encoding="utf-8"))), encoding="utf-8"
    )
    assert runpy.run_path("examples.py")["mc"] is mcmc_core


def test_the_reference_covers_every_public_name():
    reference = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("docs/reference/*.md"))
    assert [name for name in mcmc_core.__all__ if not re.search(rf"\b{name}\b", reference)] == []


def test_the_manuals_links_lead_somewhere():
    for path in DOCS:
        prose = re.sub(r"```.*?```|`[^`]*`", "", path.read_text(encoding="utf-8"), flags=re.DOTALL)
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", prose):
            assert (path.parent / target).exists(), f"{path.name}: {target}"
