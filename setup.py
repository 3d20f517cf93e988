import os
import sysconfig

from setuptools import setup

has_core = os.environ.get("TOKENMIRROR_NO_C") != "1"
# One wheel serves Python 3.11 and later. Free-threaded Python has no stable ABI, and needs its own.
stable_abi = False if sysconfig.get_config_var("Py_GIL_DISABLED") else "cp311"

setup(
    cffi_modules=["csrc/build.py:ffi"] if has_core else [],
    options={"bdist_wheel": {"py_limited_api": stable_abi}},
)
