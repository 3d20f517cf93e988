"""Run one fuzz target. This needs the core of `cores.with_address_sanitizer`."""

import gc
import sys
from pathlib import Path

import atheris

from .choices import Choices
from .targets import TARGETS

_, name, folder, *options = sys.argv
target = TARGETS[name](Path(folder))
gc.freeze()
# The reference is slow on long texts, so quick inputs get more turns.
defaults = [
    "-entropic_scale_per_exec_time=1",
    "-detect_leaks=0",
    "-max_len=512",
    "-len_control=0",
    "-timeout=120",
    "-rss_limit_mb=4096",
]
atheris.Setup([name, *defaults, *options], lambda data: target(Choices(data)))
atheris.Fuzz()
