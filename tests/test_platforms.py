"""What the build refuses, and how many threads a container gets."""

import os
import subprocess
import sys

import pytest
from scenarios import ROOT

from tokenmirror.reference import cpus

pytestmark = pytest.mark.no_sanitizer

VERSION_1 = "4:memory:/other\n3:cpuset:/other\n2:cpu,cpuacct:/pod/box\n0::/\n"
VERSION_2 = "0::/pod/box\n"


@pytest.mark.parametrize("target", ["sys.maxsize = 2**31 - 1", "sys.byteorder = 'big'"])
def test_the_build_refuses_another_kind_of_processor_in_one_line(target):
    program = f"import cffi, runpy, sys; {target}; runpy.run_path('csrc/build.py')"
    done = subprocess.run([sys.executable, "-c", program], cwd=ROOT, capture_output=True)
    [line] = done.stderr.decode().splitlines()
    assert (done.returncode, "needs a 64-bit, little-endian Python" in line) == (1, True)


def version_1(group, quota, mount="cpu"):
    start = f"{mount}/{group}/cpu.cfs"
    return {f"{start}_quota_us": quota, f"{start}_period_us": 100_000}


# The files are as the kernel's cgroup-v2.rst and sched-bwc.rst describe them.
@pytest.mark.parametrize(
    ("groups", "files", "expected"),
    [
        ("0::/\n", {"cpu.max": "200000 100000"}, 2),
        (VERSION_2, {"pod/box/cpu.max": "125000 50000"}, 3),
        (VERSION_2, {"pod/box/cpu.max": "1000 100000"}, 1),
        (VERSION_2, {"pod/box/cpu.max": "max 100000"}, None),
        (VERSION_2, {"pod/box/cpu.max": "max 100000", "pod/cpu.max": "400000 100000"}, 4),
        (VERSION_2, {"pod/box/cpu.max": "800000 100000", "cpu.max": "300000 100000"}, 3),
        (VERSION_2, {"other/cpu.max": "100000 100000"}, None),
        (VERSION_2, {"pod/box/cpu.max": "", "pod/cpu.max": "5 0"}, None),
        (VERSION_1, version_1("pod/box", 150_000), 2),
        (VERSION_1, version_1("pod/box", 150_000, mount="cpu,cpuacct"), 2),
        (VERSION_1, version_1("pod/box", -1), None),
        (VERSION_1, version_1("pod/box", -1) | version_1("pod", 600_000), 6),
        (VERSION_1, version_1(".", 300_000), 3),  # the container's group is mounted as the top
        (VERSION_1, version_1("other", 100_000), None),
    ],
)
def test_the_quota_is_the_lowest_of_the_group_and_those_above_it(tmp_path, groups, files, expected):
    files = {f"sys/fs/cgroup/{name}": f"{content}\n" for name, content in files.items()}
    for name, content in (files | {"proc/self/cgroup": groups}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content.encode())
    assert cpus.cpu_quota(tmp_path) == expected


def test_a_system_with_no_control_groups_has_no_quota(tmp_path):
    assert cpus.cpu_quota(tmp_path) is None


@pytest.mark.parametrize(("quota", "expected"), [(None, 8), (3, 3), (20, 8)])
def test_the_quota_lowers_the_count_and_never_raises_it(monkeypatch, quota, expected):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(8)), raising=False)
    monkeypatch.setattr(cpus, "cpu_quota", lambda: quota)
    assert cpus.usable_cpus() == expected
