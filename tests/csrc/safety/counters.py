"""The variables of allocator.c."""

import ctypes

from tokenmirror.fast._core import __file__ as core_file

alive, until_failure = (
    ctypes.c_long.in_dll(ctypes.CDLL(core_file), f"allocations_{name}")
    for name in ("alive", "until_failure")
)
