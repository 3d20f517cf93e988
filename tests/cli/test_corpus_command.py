"""`tokenmirror tokenize`, and what a kill or a full disk leaves of its output."""

import gzip
import json
import os
import subprocess
from contextlib import suppress
from itertools import count
from pathlib import Path

import pytest
from command import COMMAND, all_shown_on, run
from corpus_files import TOK, bytes_of, rows_of
from systems import IS_WINDOWS, windows_lacks

from tokenmirror import fast

pytestmark = pytest.mark.no_sanitizer

TOKENIZE = ["tokenize", "-m", "demo-bpe", "-o", "out"]


@pytest.fixture(autouse=True)
def earlier(tmp_path, monkeypatch):
    """The output of an earlier run."""
    monkeypatch.chdir(tmp_path)
    Path("old").write_text("the earlier text")
    Path("new").write_bytes(b"a new\ntext")
    fast.tokenize_files(TOK, "old", "out")
    return bytes_of("out")


@pytest.fixture(params=["npy", "megatron"])
def format(request):
    return request.param


def test_gzipped_standard_input_with_a_separator():
    data = gzip.compress(b"a\nb\n\nc\xff\n\nd")
    options = ["--separator", r"\n\n", "--eos", "--on-error", "skip", "--json"]
    result = run(*TOKENIZE, *options, stdin=data)
    assert rows_of("out") == [[*TOK.encode(text), TOK.eos_id] for text in ("a\nb", "d")]
    assert json.loads(result.stdout)["skipped"] == 1
    assert b"skipped standard input, line 4: not utf-8" in result.stderr


def test_wildcards_are_expanded_where_no_shell_does_it():
    for name in "[b].txt", "[a].txt", "a.txt":
        Path(name).write_text(name)
    result = run(*TOKENIZE, "[?].txt", "ne*")
    if IS_WINDOWS:
        assert rows_of("out") == list(map(TOK.encode, ["[a].txt", "[b].txt", "a new\ntext"]))
    else:
        assert b"[?].txt: No such file" in result.stderr


def test_the_escapes_of_a_separator():
    run(*TOKENIZE, "--separator", r"\r\n\x1e\u2029\\n\q", stdin="a\r\n\x1e\u2029\\n\\qb".encode())
    assert rows_of("out") == [TOK.encode("a"), TOK.encode("b")]


@windows_lacks("openpty")
def test_a_terminal_gets_a_progress_bar():
    ours, theirs = os.openpty()
    environment = os.environ | {"TERM": "xterm"}
    command = [*COMMAND, *TOKENIZE, "--lines", "new"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=theirs, env=environment) as child:
        os.close(theirs)
        assert b"10/10 bytes" in all_shown_on(ours)
        printed = child.stdout.read()
    ids = TOK.count("a new") + TOK.count("text")
    assert printed == f"out.ids.npy: documents 2, ids {ids}, skipped 0\n".encode()


@windows_lacks("limits on a file's size")
def test_a_write_that_fails_leaves_the_earlier_output(earlier, format):
    import resource

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    result = run(*TOKENIZE, "--format", format, stdin=b"so on " * 9999, preexec_fn=limit_files)
    assert (result.returncode, result.stderr[-20:]) == (2, b"out: File too large\n")
    assert bytes_of("out") == earlier
    assert not Path("out.unfinished").exists()


def test_a_kill_leaves_the_earlier_output_and_a_second_run_is_refused_until_then(earlier, format):
    draft = Path("out.unfinished/draft", {"npy": "ids.npy", "megatron": "bin"}[format])
    with subprocess.Popen(
        [*COMMAND, *TOKENIZE, "--threads", "1", "--format", format], stdin=subprocess.PIPE
    ) as process:
        while not (draft.exists() and draft.stat().st_size):
            process.stdin.write(b"so on " * 100_000)
        with pytest.raises(ValueError, match="another run is writing"):
            fast.tokenize_files(TOK, "new", "out")
        process.kill()
        with suppress(OSError):
            process.stdin.close()
    assert bytes_of("out") == earlier
    header = draft if format == "npy" else draft.with_name("idx")
    assert not any(header.read_bytes()[:34])
    fast.tokenize_files(TOK, "new", "out")
    assert rows_of("out") == [TOK.encode("a new\ntext")]
    assert not Path("out.unfinished").exists()


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("earlier_format", ["npy", "megatron"])
@windows_lacks("fork")
def test_a_kill_between_any_two_renames_loses_nothing(earlier_format, format):
    fast.tokenize_files(TOK, "old", "out", format=earlier_format)
    fast.tokenize_files(TOK, "new", "other", lines=True, format=format)
    earlier = bytes_of("out")
    Path("bad").write_bytes(b"\xff")
    for survived in count():
        if (child := os.fork()) == 0:
            die_at_rename(survived)
            with suppress(BaseException):
                fast.tokenize_files(TOK, "new", "out", lines=True, format=format)
            os._exit(0)
        if os.waitpid(child, 0)[1] == 0:
            break
        left = bytes_of("out")
        assert left == earlier or "manifest.json" not in left
        assert left.items() <= earlier.items() or left.items() <= bytes_of("other").items()
        with pytest.raises(ValueError, match="not utf-8"):
            fast.tokenize_files(TOK, "bad", "out")
        assert bytes_of("out") == earlier
    assert survived >= 6
    assert bytes_of("out") == bytes_of("other")


def die_at_rename(number):
    steps, replace = count(), Path.replace
    Path.replace = lambda *paths: os._exit(1) if next(steps) == number else replace(*paths)


def test_an_empty_pipe_leaves_the_earlier_output(earlier):
    result = run(*TOKENIZE)
    assert (result.returncode, bytes_of("out")) == (2, earlier)
    assert b"the input holds no documents" in result.stderr


def test_piped_json_lines_without_a_field_get_a_warning():
    result = run(*TOKENIZE, "--format", "megatron", stdin=b'{"text": "a"}\n')
    assert b"warning: standard input is read as plain text; for JSON Lines give" in result.stderr
    assert result.stdout.startswith(b"out.bin: documents 1")


@windows_lacks("links that any user may make")
def test_a_link_to_itself_is_one_line_and_status_2():
    Path("loop").symlink_to("loop")
    result = run(*TOKENIZE, "loop")
    assert (result.returncode, result.stderr.count(b"\n")) == (2, 1)
    assert b"loop: Too many levels of symbolic links" in result.stderr


@pytest.mark.parametrize(
    ("inputs", "prefix", "cause"),
    [
        ("out.ids.npy", "out", "both an input and an output"),
        ("new", "folder/", "needs a name"),
        ("new", "mine", "mine.unfinished is in the way"),
        ("new", "odd", "odd.ids.npy is in the way"),
        ("odd.ids.npy", "out", "holds no files"),
    ],
)
def test_nothing_of_the_users_is_overwritten(inputs, prefix, cause):
    Path("mine.unfinished/notes").mkdir(parents=True)
    Path("odd.ids.npy").mkdir()
    with pytest.raises(ValueError, match=cause):
        fast.tokenize_files(TOK, inputs, prefix)
    assert Path("mine.unfinished/notes").exists()
