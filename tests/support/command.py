"""Running the `tokenmirror` command as a user does."""

import os
import subprocess
import sys
from contextlib import suppress

COMMAND = [sys.executable, "-m", "tokenmirror.cli"]


def run(*args, stdin=b"", **options):
    return subprocess.run([*COMMAND, *map(str, args)], input=stdin, capture_output=True, **options)


def on_terminal(*args):
    """Return what the command writes to a terminal on its standard output."""
    ours, theirs = os.openpty()
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "40"}
    environment.pop("NO_COLOR", None)  # before rich 14, even an empty one takes the colours away
    with subprocess.Popen([*COMMAND, *map(str, args)], stdout=theirs, env=environment):
        os.close(theirs)
        return all_shown_on(ours).decode()


def all_shown_on(terminal):
    """Read until the other end has closed, and close this one."""
    shown = b""
    with suppress(OSError):  # how Linux reports that the other end has closed
        while chunk := os.read(terminal, 4096):
            shown += chunk
    os.close(terminal)
    return shown
