"""Running `tokenmirror explain --serve` on a free port."""

import subprocess
from contextlib import contextmanager

from command import COMMAND


@contextmanager
def serving(*args):
    """Yield the process and the address that it prints."""
    command = [*COMMAND, "explain", "--serve", "--port", "0", *map(str, args)]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, text=True, **pipes) as process:
        try:
            url = process.stdout.readline().strip()
            assert url, process.stderr.read()
            yield process, url
        finally:
            process.kill()
