"""Fuzz the C core against the reference, under ASan and UBSan."""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from . import cores
from .subjects import save_models
from .targets import TARGETS

parser = argparse.ArgumentParser(prog="tox -e fuzz --", description=__doc__)
parser.add_argument("target", choices=TARGETS)
parser.add_argument("options", nargs=argparse.REMAINDER, help="for libFuzzer")
args = parser.parse_args()
with TemporaryDirectory() as folder:
    core = cores.with_address_sanitizer(Path(folder))
    sys.exit(core.run("fuzz", args.target, save_models(Path(folder)), *args.options).returncode)
