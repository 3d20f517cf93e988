import gzip
import json
import os
import re
import subprocess

import pytest
from command import COMMAND, on_terminal, run
from systems import windows_lacks

pytestmark = pytest.mark.no_sanitizer

DEMO = ("--model", "demo-bpe")


def test_gpt2_ids_in_each_form(models):
    gpt2 = ("--model", models / "gpt2")
    assert run("encode", "Hello, world", *gpt2).stdout == b"15496 11 995\n"
    assert json.loads(run("encode", "Hello, world", "--json", *gpt2).stdout) == {
        "ids": [15496, 11, 995],
        "pieces": ["Hello", ",", "Ġworld"],
    }
    assert run("count", *gpt2, stdin=b"Hello, world").stdout == b"3\n"
    assert run("decode", "15496,", "11", "995", *gpt2).stdout == b"Hello, world"


def test_the_demo_is_announced_only_when_it_was_not_asked_for():
    unasked, asked = run("count", "a b", "--json"), run("count", "a b", "--json", *DEMO)
    assert unasked.stdout == asked.stdout == b'{"count": 2}\n'
    assert (b"demo-bpe" in unasked.stderr, asked.stderr) == (True, b"")


@pytest.mark.parametrize("form", [(), ("--json",)])
def test_encode_into_decode_gives_the_file_back_less_its_mark(tmp_path, form):
    content = "café 雨\r\n\r\n\x1b no final newline".encode()
    (tmp_path / "in.txt").write_bytes(b"\xef\xbb\xbf" + content)
    ids = run("encode", "--file", tmp_path / "in.txt", *form).stdout
    assert run("decode", stdin=ids).stdout == content


def test_another_encoding_can_be_named():
    given = run("encode", "--encoding", "utf-16", stdin="雨 a".encode("utf-16"))
    assert given.stdout == run("encode", "雨 a").stdout != b""


def test_kind_and_corrected_reach_the_tokenizer():
    assert run("encode", "é", "--kind", "sapnous").stdout == b"233\n"
    ids = run("encode", "é", "--kind", "sapnous", "--corrected").stdout
    assert json.loads(run("decode", "--json", stdin=ids).stdout) == {"text": "é"}


@windows_lacks("openpty")
def test_a_terminal_shows_coloured_pieces_above_their_ids():
    shown = on_terminal("encode", "[b]" + "~" * 12, *DEMO)
    assert len(set(re.findall(r"\x1b\[30;\d+m", shown))) > 1
    lines = [line.split() for line in re.sub(r"\x1b\[[\d;]*m", "", shown).splitlines()]
    assert (lines[0][:3], lines[1][:3]) == (["[", "b", "]"], ["91", "98", "93"])
    assert (len(lines), lines[-1]) == (5, ["15", "tokens"])


@windows_lacks("openpty")
def test_decoded_text_cannot_command_a_terminal():
    assert on_terminal("decode", *b"\x1b[2J", *DEMO).strip() == r"\x1b[2J"


@pytest.mark.parametrize(
    ("args", "stdin", "cause"),
    [
        (["decode", "99999"], b"", "99999"),
        (["decode", "1", "x"], b"", "'x' is not an id"),
        (["decode"], b"{}", 'with "ids"'),
        (["encode", "--file", "no\x1bfile"], b"", r"no\x1bfile: "),
        pytest.param(["decode"], b'{"ids":' + b"[" * 100_000, 'with "ids"', id="deep JSON"),
        (["encode", "caf\udce9", "-m", "demo-cpm"], b"", "the argument is not utf-8"),
        (["encode", "a", "--file", "b"], b"", "not both"),
        (["encode"], b"caf\xe9 au lait", "at byte 3; name its encoding"),
        (["count"], gzip.compress(b"a", mtime=0), "is gzip, but plain text is needed"),
        (["encode", "a", "--model", "./missing"], b"", "is not a file"),
        (["encode", "a", "--model", "~models/gpt2"], b"", "is not a file"),
        (["encode", "a", "--kind", "bpe"], b"", "the kinds are"),
        (["encode", "雨", "--kind", "sapnous"], b"", "U+96E8"),
        (["encode", "--modle", "x"], b"", "--modle"),
        (["encode", "two", "words"], b"", "words"),
    ],
)
def test_a_mistake_gets_one_line(args, stdin, cause):
    result = run(*args, stdin=stdin)
    [line] = result.stderr.decode().splitlines()
    assert cause in line
    assert (result.returncode, result.stdout) == (2, b"")


@windows_lacks("preexec_fn")
def test_a_closed_standard_input_is_named():
    result = run("encode", stdin=None, preexec_fn=lambda: os.close(0))
    assert (result.returncode, b"standard input is closed" in result.stderr) == (2, True)


@windows_lacks("preexec_fn")
def test_a_closed_standard_output_is_named():
    result = run("encode", "a", preexec_fn=lambda: os.close(1))
    assert (result.returncode, b"standard output is closed" in result.stderr) == (2, True)


def test_a_text_may_start_with_a_dash():
    assert run("encode", "--", "-5").stdout == b"45 53\n"


@pytest.mark.parametrize("text", ["*", "~", "%PATH% $PATH"])
def test_a_text_is_not_expanded_as_a_shell_would(text):
    assert run("decode", stdin=run("encode", text).stdout).stdout == text.encode()


def test_a_pipe_gets_utf_8_and_line_feeds():
    result = run("encode", "--file", "雨.txt")
    assert result.stderr.endswith("雨.txt: No such file or directory\n".encode())


def test_a_reader_that_has_gone_ends_the_command_quietly():
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([*COMMAND, "encode", *DEMO], **pipes) as process:
        process.stdout.close()
        process.stdin.write(b"so on " * 9999)
        process.stdin.close()
        assert (process.stderr.read(), process.wait()) == (b"", 1)


@pytest.mark.parametrize("command", ["explain", "compare"])
def test_what_the_outputs_encoding_lacks_is_escaped(command):
    done = run(command, "a 世", *DEMO, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert (done.returncode, done.stderr) == (0, b"")
    assert b"\\u0120" in done.stdout  # the byte-level spelling of a space


def test_tokenize_says_that_a_dash_is_only_a_prefix(tmp_path):
    done = run("tokenize", "-o", "-", *DEMO, stdin=b"a", cwd=tmp_path)
    assert (done.returncode, (tmp_path / "-.ids.npy").exists()) == (0, True)
    assert b"not to standard output" in done.stderr
