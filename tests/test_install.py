"""What a plain import costs, what the packages hold, and an install with no compiler."""

import os
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import zipfile

import pytest
from scenarios import ROOT

pytestmark = pytest.mark.no_sanitizer
PACKAGES = ["cli", "conformance", "corpus", "explain", "fast", "reference"]


def python(*args, **options):
    return subprocess.run([sys.executable, *args], capture_output=True, text=True, **options)


def test_heavy_libraries_wait_for_their_first_use():
    code = "import sys, tokenmirror.fast as f; f.load('demo-bpe').encode('a'); print(*sys.modules)"
    imported = set(python("-c", code, check=True).stdout.split())
    assert "tokenmirror.fast._core" in imported
    assert not imported & {"numpy", "torch", "jieba", "sentencepiece", "huggingface_hub", "rich"}


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    leftovers = [".*", "build", "*.egg-info", "*.so", "*.pyd", "__pycache__"]
    copy = tmp_path_factory.mktemp("build") / "source"
    return shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(*leftovers))


def build(kind, source):
    code = f"from setuptools import build_meta; build_meta.build_{kind}('..')"
    no_compiler = os.environ | {"TOKENMIRROR_NO_C": "1", "CC": "/no/compiler"}
    python("-c", code, cwd=source, env=no_compiler, check=True)


@pytest.fixture(scope="module")
def wheel(source):
    build("wheel", source)
    return next(source.parent.glob("*-none-any.whl"))


def files_of(source, folders):
    paths = (path for folder in folders for path in (source / folder).rglob("*"))
    return {path.relative_to(source).as_posix() for path in paths if path.is_file()}


def test_the_wheel_has_every_file_of_every_package(source, wheel):
    with zipfile.ZipFile(wheel) as archive:
        packed = {name.removeprefix("tokenmirror/") for name in archive.namelist()}
    assert files_of(source, PACKAGES) - packed == set()


def test_the_sdist_has_the_core_too(source):
    build("sdist", source)
    with tarfile.open(next(source.parent.glob("*.tar.gz"))) as archive:
        packed = {name.partition("/")[2] for name in archive.getnames()}
    assert files_of(source, [*PACKAGES, "csrc"]) - packed == set()


def test_the_reference_installs_and_runs_with_no_compiler(wheel, tmp_path):
    # -S keeps an editable install out, and the __init__ any other: the folder is a namespace.
    with zipfile.ZipFile(wheel) as files:
        files.extractall(tmp_path / "site")
    (tmp_path / "site" / "tokenmirror" / "__init__.py").touch()
    paths = [
        tmp_path / "site",
        sysconfig.get_path("purelib"),
        *(p for p in sys.path if "site-" in p),
    ]
    there = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": os.pathsep.join(map(str, paths))}}

    encoded = python("-S", "-m", "tokenmirror.cli", "encode", "~~", **there)
    assert (encoded.stdout, "using the reference" in encoded.stderr) == ("126 126\n", True)
    refusal = python("-S", "-c", "import tokenmirror.fast", **there).stderr
    assert "needs its C module, which did not load (No module named" in refusal
