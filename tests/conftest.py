import importlib
import importlib.util
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from model_folder import LEFT_OUT, ModelFolder

from tokenmirror import fast, reference
from tokenmirror.fast.core import cpu_paths

pytest_plugins = ["every_kind", "kit"]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    meaning = "count a skipped test as failed, unless TOKENMIRROR_LEAVE_OUT names its model"
    parser.addoption("--fail-on-skip", action="store_true", help=meaning)


def pytest_runtest_setup(item):
    if item.get_closest_marker("torch") and not importlib.util.find_spec("torch"):
        pytest.skip("needs torch")
    if item.get_closest_marker("transformers") and not importlib.util.find_spec("transformers"):
        pytest.skip("needs transformers")


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    reasons = [report.longrepr[2] for report in reporter.stats.get("skipped", [])]
    if session.config.getoption("--fail-on-skip") and any(LEFT_OUT not in r for r in reasons):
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
def models(pytestconfig):
    """The folder of real models for the mirrored tokenizers."""
    return ModelFolder("models", pytestconfig.rootpath)


@pytest.fixture(scope="session")
def zoo(pytestconfig):
    """The folder of today's real models."""
    return ModelFolder("zoo", pytestconfig.rootpath)


@pytest.fixture(scope="session")
def original():
    """The function that gives a source's class by name. Mark its users `sources`."""
    folder = os.environ.get("TOKENMIRROR_SOURCES") or pytest.skip("TOKENMIRROR_SOURCES is not set")
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(Path(folder).resolve())
        return importlib.import_module("originals").original
