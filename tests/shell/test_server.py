"""What keeps one server going for a class, on any system."""

import ast
import asyncio
import itertools
import os
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np

from benchmarks.dashboard import Server
from benchmarks.load import Tally, student
from mcmc_core.lazy import cached_property
from mcmc_ui import cache, loading
from mcmc_ui.course import CHAPTERS
from mcmc_ui.exports import page
from mcmc_ui.exports.script import script
from mcmc_ui.lessons.slide import Slide

ROOT = Path(__file__).parents[2]


def python(*arguments, **env):
    inherited = {name: value for name, value in os.environ.items() if not name.endswith("_THREADS")}
    return subprocess.Popen(
        [sys.executable, *arguments],
        cwd=ROOT,
        env=inherited | env,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    )


def test_a_class_can_arrive_on_every_page_at_once_at_a_fresh_server():
    tally = Tally()

    async def arrive(port):
        await asyncio.gather(*(student(port, slug, 0, 0, tally) for slug in [*CHAPTERS] * 4))

    with Server() as server:
        asyncio.run(arrive(server.port))
        assert tally.errors == [], server.log


def test_every_library_that_is_imported_late_is_loaded_before_visitors_run_side_by_side():
    late = set()
    for path in ROOT.glob("mcmc_*/**/*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom) and node.col_offset:
                late.add(getattr(node, "module", None) or node.names[0].name)
    late -= {"arviz_base", *sys.stdlib_module_names}  # no page calls to_arviz
    assert {name for name in late if not name.startswith("mcmc_")} == set(loading.DEFERRED)


def test_the_cache_drops_its_oldest_results_to_stay_within_its_bytes():
    size, computed = cache.MAX_CACHE_BYTES // 3, []

    def ask(name):
        cache.remember((ask, name), lambda: computed.append(name) or np.empty(size, np.uint8))

    for name in "abcbca":
        ask(name)
    assert computed == ["a", "b", "c", "a"]


def test_two_visitors_work_out_their_derived_values_at_the_same_time():
    both_inside, arrivals = threading.Barrier(2), []

    class Run:
        @cached_property
        def slow(self):
            return both_inside.wait(timeout=20)

    run = Run()
    other = threading.Thread(target=lambda: arrivals.append(Run().slow))
    other.start()
    arrivals.append(run.slow)
    other.join()
    assert sorted(arrivals) == [0, 1]
    assert run.slow in arrivals  # kept: asking again would wait for ever


def test_a_lecture_too_large_for_one_file_is_refused_without_running_the_rest(monkeypatch):
    numbers = itertools.count(1)
    picture = bytes(page.MAX_LECTURE_BYTES // 10)
    assert b"at scene 11. Split" in page.lecture_page("Long", (Slide({"n": n}, picture) for n in numbers))
    assert next(numbers) == 12
    monkeypatch.setattr(page, "MAX_LECTURE_SECONDS", -1)
    assert b"at scene 1. Split" in page.lecture_page("Slow", [Slide({})])


def test_the_warm_up_ends_unfinished_once_its_server_is_gone(tmp_path):
    with python("-m", "mcmc_ui.warm_up", NUMBA_CACHE_DIR=str(tmp_path)) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 0
    assert not list(tmp_path.glob("warm.*"))


def test_the_server_gives_each_visitors_linear_algebra_one_thread():
    code = (
        "from streamlit.web import cli; import app, numpy, scipy.linalg, threadpoolctl; "
        "print(*(pool['num_threads'] for pool in threadpoolctl.threadpool_info()))"
    )
    assert set(python("-c", code).communicate()[0].split()) == {b"1"}


def test_a_script_prints_greek_to_a_windows_file(tmp_path):
    topic = CHAPTERS["monte-carlo"].topic
    (tmp_path / "run.py").write_text(script(topic, topic.parse({})[0]), encoding="utf-8")
    printed, errors = python(
        tmp_path / "run.py", PYTHONIOENCODING="cp1252", PYTHONPATH=str(ROOT)
    ).communicate()
    assert errors == b""
    assert "π" in printed.decode()
