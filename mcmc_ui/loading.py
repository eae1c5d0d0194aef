"""Never two threads importing at once.

Each visitor's script has a thread of its own. When two threads enter a package such as numba or SciPy by
different doors, Python breaks their deadlock by handing out a half-made module, and it stays broken. That is
just what a class does to a server that has been restarted. So everything is imported before scripts run side
by side. Only the very first script goes ahead, alone, and imports just what its own page needs.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

import mcmc_core

# What the product imports inside functions, so that a program pays only for what it uses.
DEFERRED = ("clevercsv", "networkx", "pandas", "scipy.optimize", "scipy.special")
_EVERY_PAGE_NEEDS = ("mcmc_ui.page", "mcmc_core.diagnostics.verdict", "mcmc_core.compiled", "scipy.linalg")
_FIRST_PLOT_SECONDS = 6

_importing = threading.Lock()
_first_script = threading.Lock()  # taken once, and never released
_all_imported = threading.Event()


def start_loading() -> None:
    """Begin while the first browser is still starting, and finish once it has had time to draw."""

    def load() -> None:
        with _importing:
            for name in _EVERY_PAGE_NEEDS:
                import_module(name)
        time.sleep(_FIRST_PLOT_SECONDS)
        _import_all()

    threading.Thread(target=load, daemon=True).start()


@contextmanager
def safe_to_import() -> Iterator[None]:
    """Every script runs inside this."""
    if not _all_imported.is_set() and _first_script.acquire(blocking=False):
        with _importing:
            yield
    else:
        _import_all()
        yield


def _import_all() -> None:
    with _importing:
        if not _all_imported.is_set():
            for name in (*_EVERY_PAGE_NEEDS, *_own_modules(), "mcmc_ui.lessons.lectures_page", *DEFERRED):
                import_module(name)
            _all_imported.set()


def _own_modules() -> Iterator[str]:
    core, scenes = Path(mcmc_core.__file__).parent, Path(__file__).parent / "scenes"
    for path in (*core.rglob("*.py"), *scenes.rglob("*.py")):
        yield ".".join(path.relative_to(core.parent).with_suffix("").parts).removesuffix(".__init__")
