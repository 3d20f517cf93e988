"""What a plain import costs, and an install on a machine with no compiler."""

import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile

import pytest
from scenarios import ROOT

pytestmark = pytest.mark.no_sanitizer


def python(*args, **options):
    return subprocess.run([sys.executable, *args], capture_output=True, text=True, **options)


def test_heavy_libraries_wait_for_their_first_use():
    code = "import sys, tokenmirror.fast as f; f.load('demo-bpe').encode('a'); print(*sys.modules)"
    imported = set(python("-c", code, check=True).stdout.split())
    assert "tokenmirror.fast._core" in imported
    assert not imported & {"numpy", "torch", "jieba", "sentencepiece", "huggingface_hub", "rich"}


def test_the_reference_installs_and_runs_with_no_compiler(tmp_path):
    leftovers = shutil.ignore_patterns(".*", "build", "*.egg-info", "*.so", "__pycache__")
    source = shutil.copytree(ROOT, tmp_path / "source", ignore=leftovers)
    build = "from setuptools import build_meta; build_meta.build_wheel('..')"
    no_compiler = os.environ | {"TOKENMIRROR_NO_C": "1", "CC": "/no/compiler"}
    python("-c", build, cwd=source, env=no_compiler, check=True)
    [wheel] = tmp_path.glob("*-none-any.whl")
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
