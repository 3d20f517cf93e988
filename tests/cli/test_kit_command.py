"""`tokenmirror check`, as a user runs it."""

import json
import os
import shlex
import signal
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from command import COMMAND, all_shown_on, run
from kit import write_model
from systems import IS_WINDOWS, windows_lacks

from tokenmirror.cli import main

pytestmark = pytest.mark.no_sanitizer

QUICK = ("--inputs", 300, "--timeout", 60)
PORT = """
import os, signal

def right(text):
    return list(text.encode())

def wrong(text):
    return right(text.replace("'s\\n", ""))

def worse(text):
    return wrong(text.replace("中", ""))

def interrupted(text):
    if text == "中":
        os.kill(os.getppid(), int(os.environ["SIGNAL"]))
        signal.pause()
    return right(text.replace("\\t", ""))
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    write_model(tmp_path / "my model")
    (tmp_path / "port.py").write_text(PORT, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def check(name, *args, **options):
    return run("check", "--model", "my model", "--against", f"py:port:{name}", *args, **options)


@pytest.fixture
def check_here(monkeypatch, capfd):
    """As `check`, without the wait for a new interpreter."""

    def call(name, *args):
        words = ["check", "--model", "my model", "--against", f"py:port:{name}", *map(str, args)]
        monkeypatch.setattr(sys, "argv", ["tokenmirror", *words])
        monkeypatch.setattr(signal, "signal", lambda *_: None)
        with pytest.raises(SystemExit) as ending:
            main()
        out, err = capfd.readouterr()
        return subprocess.CompletedProcess(words, ending.value.code or 0, out, err)

    return call


def test_fast_is_the_default_and_passes_with_status_0(folder):
    done = run("check", "--model", "demo-bpe", "--seconds", 3, "--json", "r.json")
    assert (done.returncode, done.stderr) == (0, b"")
    assert done.stdout.startswith(b"tokenmirror.fast ")
    report = json.loads((folder / "r.json").read_bytes())
    assert (report["conforms"], report["mismatches"]) == (True, [])
    assert report["compared"] > 0


def test_a_mismatch_gives_status_1_both_files_and_a_line_that_reproduces_it(folder):
    done = check("wrong", *QUICK, "--seed", 7, "--json", "r.json", "--junit", "r.xml")
    assert (done.returncode, done.stderr) == (1, b"")
    report = json.loads((folder / "r.json").read_bytes())
    [entry] = report["mismatches"]
    assert (entry["text"], entry["expected"], entry["actual"]) == ("'s\n", [39, 115, 10], [])
    assert (entry["stage"], report["seed"]) == ("normalize", 7)
    assert len(ElementTree.parse(folder / "r.xml").findall("*/testcase/failure")) == 1
    assert b"candidate  (no ids)" in done.stdout
    assert entry["reproduce"] in done.stdout.decode()

    if IS_WINDOWS:
        again = run(*shlex.split(entry["reproduce"])[1:])
    else:
        line = f'tokenmirror() {{ "$0" -m tokenmirror.cli "$@"; }}; {entry["reproduce"]}'
        again = subprocess.run(["bash", "-c", line, sys.executable], capture_output=True)
    assert again.returncode == 1
    assert again.stdout.splitlines()[:7] == done.stdout.splitlines()[:7]


def test_a_baseline_passes_what_it_knows_fails_the_rest_and_tells_what_has_gone(folder, check_here):
    assert check_here("wrong", *QUICK, "--write-baseline", "b.json").returncode == 0
    known = check_here("wrong", *QUICK, "--baseline", "b.json", "--junit", "r.xml")
    assert (known.returncode, "but for 1 known difference" in known.stdout) == (0, True)
    assert len(ElementTree.parse(folder / "r.xml").findall("*/testcase/skipped")) == 1
    worse = check_here("worse", *QUICK, "--baseline", "b.json", "--json", "r.json")
    report = json.loads((folder / "r.json").read_bytes())
    texts = [[entry["text"] for entry in report[key]] for key in ("mismatches", "known")]
    assert (worse.returncode, texts) == (1, [["中"], ["'s\n"]])
    right = check_here("right", *QUICK, "--baseline", "b.json", "--write-baseline", "b.json")
    assert (right.returncode, """Gone, on "'s\\n":""" in right.stdout) == (0, True)
    assert json.loads((folder / "b.json").read_bytes())["known"] == []


@pytest.mark.parametrize(
    ("name", "more", "status"), [("right", [], 0), ("right", ["--json", "-"], 0), ("wrong", [], 1)]
)
def test_the_status_is_the_verdict_even_if_nobody_reads_the_report(folder, name, more, status):
    words = ["check", "-m", "my model", "--against", f"py:port:{name}", "--junit", "r.xml", *more]
    with subprocess.Popen([*COMMAND, *words, "--inputs", "200"], stdout=subprocess.PIPE) as child:
        child.stdout.close()
    assert (child.returncode, (folder / "r.xml").exists()) == (status, True)


def test_the_report_survives_an_ascii_terminal():
    done = check("wrong", *QUICK, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert (done.returncode, rb"[\u010a]" in done.stdout) == (1, True)


def test_a_report_named_dash_is_all_that_is_printed(folder, check_here):
    done = check_here("right", "--only", '"a"', "--json", "-")
    assert (json.loads(done.stdout)["conforms"], "conforms on" in done.stderr) == (True, True)
    assert not (folder / "-").exists()


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (("--against", "py:port:missing"), "has no attribute 'missing'"),
        (("--corpus", "missing.txt"), "missing.txt: No such file"),
        (("--only", "bare words"), "--only takes JSON"),
        (("--only", r'"\ud800"'), "no input was compared"),
        (("--json", "missing/r.json"), "there is no folder missing"),
        (("--json", "r", "--junit", "./r"), "name the same file"),
        (("--json", "my model/vocab.json"), "also an input"),
        (("--only", "[97]"), "the candidate does not decode"),
        (("--baseline", "missing.json"), "missing.json: No such file"),
        (("--baseline", "my model/vocab.json"), "is not a baseline"),
        (("--baseline", "port.py", "--json", "port.py"), "also an input"),
        (("--write-baseline", "my model/vocab.json"), "also an input"),
        (("--write-baseline", "r", "--json", "r"), "name the same file"),
        (("--write-baseline", "r", "--only", '"a"'), "too little to write a baseline"),
        (("--against", "llama.cpp:port.py"), "port.py is not a GGUF file"),
        (("--against", "llama.cpp:port.py", "--json", "port.py"), "also an input"),
        (("--corpus", ".", "--junit", "port.py"), "also an input"),
    ],
    ids=lambda value: " ".join(value) if isinstance(value, tuple) else "",
)
def test_a_check_that_cannot_be_run_gives_status_2_and_one_line(folder, check_here, args, message):
    done = check_here("right", *QUICK, *args)
    [line] = done.stderr.splitlines()
    assert (done.returncode, message in line) == (2, True), line
    assert (folder / "port.py").read_text(encoding="utf-8") == PORT


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM], ids=["Ctrl-C", "kill"])
@windows_lacks("signals from one process to another")
def test_an_interrupted_check_still_reports(folder, ending):
    (folder / "tab.txt").write_text("a\tb")
    done = check(
        "interrupted",
        *(*QUICK, "--corpus", "tab.txt", "--json", "r.json", "--write-baseline", "b.json"),
        env=os.environ | {"SIGNAL": str(ending.value)},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a job may ignore it
    )
    report = json.loads((folder / "r.json").read_bytes())
    assert (done.returncode, report["error"]) == (1, "the check was interrupted")
    assert [entry["text"] for entry in report["mismatches"]] == ["\t"]
    assert not (folder / "b.json").exists()


@windows_lacks("openpty")
def test_progress_shows_on_a_terminal_and_stays_out_of_the_report():
    ours, theirs = os.openpty()
    command = [*COMMAND, "check", "--model", "demo-bpe", *map(str, QUICK)]
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "100"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=theirs, env=environment) as child:
        os.close(theirs)
        shown, report = all_shown_on(ours), child.stdout.read()
    assert b"compared, 0 found; trying" in shown
    assert (b"conforms" in report, b"\x1b" in report) == (True, False)
