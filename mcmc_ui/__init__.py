"""The dashboard: navigation, controls, scenes and the player. It shows what ``mcmc_core`` computes."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
MAIN_SCRIPT = _PACKAGE / "main.py"
# Where app.py and pages/ are: inside the package when installed from a wheel, and beside it in a clone.
DASHBOARD = _PACKAGE / "dashboard" if (_PACKAGE / "dashboard").is_dir() else _PACKAGE.parent
