"""From what the user names, such as `tiktoken` or `cmd:node port.mjs`, to a running candidate."""

import shlex
import sys
from collections.abc import Callable
from functools import partial, reduce
from importlib import import_module, metadata
from pathlib import Path

from ...reference.storage.source import Source
from ..judge import Judge
from .candidate import Candidate
from .host import Calls, calls_of, serve
from .llama_cpp import LLAMA_CPP, gguf_file, llama_cpp
from .peer_models import peers_for
from .peers import PEERS, Flags
from .protocol import VERSION, CandidateError, Program

CHOICES = f"fast, {', '.join(PEERS)}, llama.cpp:FILE, py:MODULE:NAME and cmd:PROGRAM ARGS"
# A silent program has most often forgotten to flush. Python is most often importing torch.
PROGRAM_START_SECONDS = 10.0
PYTHON_START_SECONDS = 60.0


def start(against: object, judge: Judge, timeout: float) -> Candidate:
    """`against` is a name from `CHOICES`, a function from text to ids, or a tokenizer."""
    greeting = {"op": "start", "protocol": VERSION, "model": judge.model, **judge.describe()}
    if not judge.add_special:  # the first programs of version 1 were greeted without it
        del greeting["add_special"]
    program = _program(against, judge)
    patience = PYTHON_START_SECONDS if callable(program) else PROGRAM_START_SECONDS
    return Candidate(program, greeting, max(patience, timeout))


def _program(against: object, judge: Judge) -> Program:
    if isinstance(against, str) and against.startswith("cmd:"):
        return _command(against.removeprefix("cmd:"))
    return partial(serve, _set_up(against, judge))


def _command(line: str) -> list[str]:
    reader = shlex.shlex(line, posix=True)
    reader.whitespace_split, reader.commenters = True, ""
    if sys.platform == "win32":
        reader.escape = ""  # there a backslash separates the names in a path
    try:
        words = list(reader)
    except ValueError as error:
        raise CandidateError(f"cannot read the command {line!r}: {error}") from None
    if not words:
        raise CandidateError("name a program after cmd:, as in 'cmd:node port.mjs'")
    return words


def _set_up(against: object, judge: Judge) -> Callable[[], Calls]:
    if not isinstance(against, str):
        return partial(calls_of, against)
    if against == "fast":
        return partial(_fast, judge.source, judge.flags)
    if against.startswith("py:"):
        module, _, name = against.removeprefix("py:").rpartition(":")
        if not module or not name:
            raise CandidateError(f"{against!r} must have the form py:MODULE:NAME")
        return partial(_imported, module, name)
    printed = [judge.pipeline.fragment_of(id_) for id_ in judge.pipeline.special_ids]
    flags = Flags(judge.parse_special, judge.add_special, skip_special="" in printed)
    if against.startswith(LLAMA_CPP):
        return partial(llama_cpp, gguf_file(against), flags)
    if against not in PEERS:
        raise CandidateError(f"{against!r} is not a candidate; the choices are {CHOICES}")
    peers = peers_for(judge.pipeline, {**judge.source.folder, **judge.files})
    if against not in peers:
        others = ", ".join(["fast", *peers, "py:…"])
        raise CandidateError(f"{against} cannot read a {judge.kind} model; use {others} or cmd:…")
    return partial(peers[against], flags)


def _fast(source: Source, flags: dict[str, bool]) -> Calls:
    from ... import fast

    tokenizer = fast.Tokenizer(*source)
    return Calls(
        lambda text: tokenizer.encode(text, **flags),
        tokenizer.decode,
        f"tokenmirror.fast {metadata.version('tokenmirror')}",
        lambda text: tokenizer.spans(text, **flags),
    )


def _imported(module: str, name: str) -> Calls:
    if module.endswith(".py"):
        raise CandidateError(f"py: takes a module's name, such as {Path(module).stem}, not a file")
    sys.path.insert(0, str(Path.cwd()))  # as `python -m` would
    return calls_of(reduce(getattr, name.split("."), import_module(module)))
