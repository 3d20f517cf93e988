"""Running `tokenmirror explain --serve` on a free port."""

import signal
import subprocess
from contextlib import contextmanager
from functools import partial

from command import COMMAND


@contextmanager
def serving(*args):
    """Yield the process and the address that it prints."""
    command = [*COMMAND, "explain", "--serve", "--port", "0", *map(str, args)]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    # A shell that runs the tests in the background has told them to ignore Ctrl-C.
    heed_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, text=True, preexec_fn=heed_ctrl_c, **pipes) as process:
        try:
            url = process.stdout.readline().strip()
            assert url, process.stderr.read()
            yield process, url
        finally:
            process.kill()
