"""Where the command has to treat Windows differently from Linux and macOS."""

import errno
import glob
import io
import os
import signal
import sys

if sys.platform == "win32":
    END_OF_INPUT = "Ctrl-Z and Enter"
    ENDING_SIGNALS = (signal.SIGTERM, signal.SIGBREAK)
else:
    END_OF_INPUT = "Ctrl-D"
    ENDING_SIGNALS = (signal.SIGTERM, signal.SIGHUP)

IS_WINDOWS = sys.platform == "win32"


def prepare_output() -> None:
    """Escape what a stream's encoding lacks, and write the same bytes on Windows as elsewhere."""
    encoding = None if os.environ.get("PYTHONIOENCODING") else "utf-8"
    for stream in sys.stdout, sys.stderr:
        if not isinstance(stream, io.TextIOWrapper):
            continue
        if IS_WINDOWS and not stream.isatty():  # which would get a code page and CRLF
            stream.reconfigure(encoding=encoding, newline="\n")
        stream.reconfigure(errors="backslashreplace")


def is_broken_pipe(error: BaseException) -> bool:
    """Windows reports a write to a pipe that nobody reads as an invalid argument."""
    is_invalid = isinstance(error, OSError) and error.errno == errno.EINVAL and not error.filename
    return isinstance(error, BrokenPipeError) or (IS_WINDOWS and is_invalid)


def with_wildcards_expanded(names: list[str]) -> list[str]:
    """Windows's shells leave this to the program. No name of a file there holds * or ?."""
    if not IS_WINDOWS:
        return names
    return [match for name in names for match in _matches(name) or [name]]


def _matches(name: str) -> list[str]:
    return sorted(glob.glob(name.replace("[", "[[]")))  # noqa: PTH207  # Path needs a folder
