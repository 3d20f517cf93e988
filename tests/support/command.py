"""Running the `tokenmirror` command as a user does."""

import os
import pty
import subprocess
import sys
from contextlib import suppress

COMMAND = [sys.executable, "-m", "tokenmirror.cli"]


def run(*args, stdin=b"", **options):
    return subprocess.run([*COMMAND, *map(str, args)], input=stdin, capture_output=True, **options)


def on_terminal(*args):
    """Return what the command writes to a terminal on its standard output."""
    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "40", "NO_COLOR": ""}
    shown = b""
    with subprocess.Popen([*COMMAND, *map(str, args)], stdout=theirs, env=environment):
        os.close(theirs)
        with suppress(OSError):  # how Linux reports that the other end has closed
            while chunk := os.read(ours, 4096):
                shown += chunk
    os.close(ours)
    return shown.decode()
