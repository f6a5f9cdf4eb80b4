import gc
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from .starting.forking import forking

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

MOST_WORKERS = 8


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """Tests of live sources and pages spend most of their time waiting, so a core can serve three workers."""
    return min(3 * os.cpu_count(), MOST_WORKERS)


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_setupnodes():
    """Compile before the workers start. Otherwise each would compile the same code, and starve the others' tests."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the cores are already shared out
    subprocess.run([sys.executable, Path(__file__).parent / "starting" / "warm_up.py"], check=True)


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """The libraries make a million lasting objects as they load, which each worker would search again and again."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()


def pytest_collection_modifyitems(items):
    """The long files first, so that no worker is left to finish one alone."""
    items.sort(key=lambda item: item.path.parent.name not in ("live", "studio"))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """In CI every program that the tests need is installed, so a skip there hides a fault."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"Skipped in CI: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def launch():
    """Like Popen, for the arguments of the real program."""
    with forking() as launch:
        yield launch


@pytest.fixture
def cli(tmp_path, launch):
    """Run the real program in an empty folder, and check its exit code."""

    def run(*arguments, code=0, stdin=None):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        with launch([*map(str, arguments)], cwd=tmp_path, encoding="utf-8", **pipes) as program:
            try:
                out, err = program.communicate(stdin, timeout=300)
            finally:
                program.kill()
        assert "Traceback" not in err, err
        assert program.returncode == code, err
        return subprocess.CompletedProcess(arguments, code, out, err)

    return run
