"""`tokenmirror explain --serve`. Its page in a browser is in browser/."""

import json
import signal
import socket
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from command import run
from serving import serving

from tokenmirror.cli import explain_server

pytestmark = pytest.mark.no_sanitizer


@pytest.fixture(scope="module")
def address(models):
    with serving("-m", models / "gpt2", "-m", models / "llama2", "--add-special") as (_, url):
        yield urlsplit(url).netloc


def ask(address, path, body=None, **headers):
    with closing(HTTPConnection(address, timeout=60)) as connection:
        connection.request("GET" if body is None else "POST", path, body, headers)
        reply = connection.getresponse()
        return reply.status, reply.read().decode()


def views(address, text):
    status, body = ask(address, "/explain", json.dumps({"text": text}))
    assert status == 200
    return json.loads(body)["views"]


def test_each_model_gives_its_ids(address):
    ids = [[token[1] for token in view["tokens"]] for view in views(address, "Hello")]
    assert ids == [[15496], [1, 15043]]


def test_the_longest_text_is_taken_and_half_a_surrogate_pair_is_named(address):
    assert views(address, "🦊 " * 250)[0]["error"] == ""
    assert all("surrogates" in view["error"] for view in views(address, "\ud83e"))


def test_only_its_own_page_is_answered(address):
    port, body = address.partition(":")[2], '{"text": "a"}'
    for host in address, f"localhost:{port}":
        assert ask(address, "/?a", Host=host)[0] == 200
        assert ask(address, "/explain", body, Host=host, Origin=f"http://{host}")[0] == 200
    for host in f"example.test:{port}", f"localhost.example.test:{port}", "":
        assert ask(address, "/", Host=host)[0] == 403
        assert ask(address, "/explain", body, Host=host, Origin=f"http://{host}")[0] == 403
    for origin in "http://example.test", "http://127.0.0.1", "null":
        assert ask(address, "/explain", body, Origin=origin)[0] == 403


@pytest.mark.parametrize(
    ("path", "body", "headers", "status", "cause"),
    [
        ("/explain.css", None, {}, 404, "the page is at"),
        ("/explain", json.dumps({"text": "a" * 501}), {}, 413, "501 characters"),
        ("/explain", "", {"Content-Length": "1000000000"}, 413, "at most 500"),
        ("/explain", "", {"Content-Length": "-1"}, 411, "Content-Length"),
        ("/explain", '{"text": 1}', {}, 400, "JSON"),
        ("/explain", b"\xff", {}, 400, "JSON"),
        pytest.param("/explain", "[" * 5000, {}, 400, "JSON", id="nested"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_request_is_told_the_cause(address, path, body, headers, status, cause):
    got, reply = ask(address, path, body, **headers)
    assert (got, cause in json.loads(reply)["error"]) == (status, True)


def test_ctrl_c_ends_it_quietly_even_with_a_connection_open():
    with serving() as (process, url), socket.create_connection(("127.0.0.1", urlsplit(url).port)):
        assert ask(urlsplit(url).netloc, "/")[0] == 200
        process.send_signal(signal.SIGINT)
        assert process.wait(20) == 0
        assert [line[:12] for line in process.stderr] == ["tokenmirror:"] * 2


def test_a_busy_port_is_an_error_if_chosen_and_else_passed_over(monkeypatch, capsys):
    with socket.create_server(("127.0.0.1", 0)) as other:
        busy = other.getsockname()[1]
        done = run("explain", "--serve", "--port", busy, "-m", "demo-bpe")
        assert (done.returncode, done.stdout, done.stderr.count(b"\n")) == (2, b"", 1)
        assert f"port {busy}: Address already in use".encode() in done.stderr

        monkeypatch.setattr(explain_server, "USUAL_PORT", busy)
        with explain_server.listen(None, lambda text: [], "") as server:
            host, port = server.socket.getsockname()
        assert (host, port != busy) == ("127.0.0.1", True)
        assert "is busy" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("flags", "cause"),
    [(("--serve", "--html", "-"), b"not both"), (("--port", "0"), b"--port is for --serve")],
)
def test_flags_that_do_not_go_together(flags, cause):
    done = run("explain", "a", *flags)
    assert (done.returncode, cause in done.stderr) == (2, True)
