import importlib
import importlib.util
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tokenmirror import fast, reference
from tokenmirror.fast.core import cpu_paths

pytest_plugins = ["every_kind", "kit"]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--fail-on-skip", action="store_true", help="count a skipped test as failed")


def pytest_runtest_setup(item):
    if item.get_closest_marker("torch") and not importlib.util.find_spec("torch"):
        pytest.skip("needs torch")
    if item.get_closest_marker("transformers") and not importlib.util.find_spec("transformers"):
        pytest.skip("needs transformers")


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.getoption("--fail-on-skip") and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(scope="session", params=[reference, fast], ids=["reference", "fast"])
def half(request):
    """Each half in turn."""
    return request.param


@pytest.fixture(params=list(cpu_paths()))
def cpu_path(request, monkeypatch):
    """Each version of the vector code in turn, for the tokenizers that the test makes."""
    monkeypatch.setenv("TOKENMIRROR_CPU", request.param)


@pytest.fixture(scope="session")
def models():
    """The folder of real models."""
    return _folder_from("TOKENMIRROR_MODELS")


@pytest.fixture(scope="session")
def zoo(pytestconfig):
    """The folder of today's real models, which scripts/fetch_zoo.py fills."""
    folder = Path(os.environ.get("TOKENMIRROR_ZOO") or pytestconfig.rootpath / ".zoo")
    if not folder.is_dir():
        pytest.skip("the zoo is not there; run scripts/fetch_zoo.py")
    return folder.resolve()


@pytest.fixture(scope="session")
def original():
    """The function that gives a source's class by name. Mark its users `sources`."""
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(_folder_from("TOKENMIRROR_SOURCES"))
        return importlib.import_module("originals").original


def _folder_from(variable):
    if not os.environ.get(variable):
        pytest.skip(f"{variable} is not set")
    return Path(os.environ[variable]).resolve()
