"""The dashboard: navigation, controls, scenes and the player. It shows what ``mcmc_core`` computes."""

import os
from pathlib import Path

# One thread for each visitor's linear algebra, or one large run would take every core from the class.
# The libraries read this when NumPy and SciPy are first imported, which is later.
for _library in ("OPENBLAS_NUM", "MKL_NUM", "VECLIB_MAXIMUM"):
    os.environ.setdefault(f"{_library}_THREADS", "1")

_PACKAGE = Path(__file__).parent
MAIN_SCRIPT = _PACKAGE / "main.py"
# Where app.py and pages/ are: inside the package when installed from a wheel, and beside it in a clone.
DASHBOARD = _PACKAGE / "dashboard" if (_PACKAGE / "dashboard").is_dir() else _PACKAGE.parent
