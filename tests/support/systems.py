"""For the tests that Windows cannot run as they stand."""

import os
import signal
import sys

import pytest

IS_WINDOWS = sys.platform == "win32"


def windows_lacks(what):
    return pytest.mark.skipif(IS_WINDOWS, reason=f"Windows lacks {what}")


def kill_this_process():
    os.kill(os.getpid(), signal.SIGTERM if IS_WINDOWS else signal.SIGKILL)
