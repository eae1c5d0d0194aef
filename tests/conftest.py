import json
import os
from pathlib import Path

# Test workers run side by side; more BLAS threads than cores only slows them.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=40,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared_data():
    """The folder of outside test files, which lies beside the repository."""
    if not (SHARED / "data").is_dir():
        pytest.skip("the outside test files in ../shared are absent")
    return SHARED / "data"


@pytest.fixture(scope="session")
def reference(shared_data):
    """Values computed independently of the product."""
    return json.loads((SHARED / "reference.json").read_text(encoding="utf-8"))
