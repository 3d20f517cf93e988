import os

from setuptools import setup

setup(cffi_modules=[] if os.environ.get("TOKENMIRROR_NO_C") == "1" else ["csrc/build.py:ffi"])
