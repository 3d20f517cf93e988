import os
import sys
import sysconfig

from setuptools import setup

has_core = os.environ.get("TOKENMIRROR_NO_C") != "1"
# One wheel serves Python 3.11 and later. Free-threaded Python has no stable ABI, and needs its own.
stable_abi = False if sysconfig.get_config_var("Py_GIL_DISABLED") else "cp311"

try:
    setup(
        cffi_modules=["csrc/build.py:ffi"] if has_core else [],
        options={"bdist_wheel": {"py_limited_api": stable_abi}},
    )
except SystemExit as failure:  # how setuptools reports that it could not compile
    if has_core and str(failure).startswith("error:"):
        sys.exit(f"{failure}\nTo install without the C core, set TOKENMIRROR_NO_C=1.")
    raise
