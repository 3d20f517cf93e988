import random

import pytest

from . import cores
from .subjects import save_models
from .targets import TARGETS

RUNS = 300


@pytest.fixture(scope="module")
def checked(tmp_path_factory):
    return cores.with_address_sanitizer(tmp_path_factory.mktemp("core"))


@pytest.fixture(scope="module")
def subjects(tmp_path_factory):
    return save_models(tmp_path_factory.mktemp("models"))


@pytest.mark.parametrize("target", TARGETS)
def test_a_short_fuzz_run(checked, subjects, tmp_path, target):
    (seeds := tmp_path / "seeds").mkdir()
    for seed in range(RUNS // 2):
        (seeds / str(seed)).write_bytes(random.Random(seed).randbytes(300))
    done = checked.run("fuzz", target, subjects, seeds, "-seed=1", f"-runs={RUNS}", cwd=tmp_path)
    assert done.returncode == 0
    assert len(list(seeds.iterdir())) > RUNS // 2, "libFuzzer sees no coverage"


def test_each_allocation_may_fail(checked, subjects):
    assert checked.run("starve", subjects).returncode == 0


def test_threads_do_not_race(subjects, tmp_path):
    assert cores.with_thread_sanitizer(tmp_path).run("share", subjects).returncode == 0
