"""The server of `explain --serve`. It answers only its own page, on this machine."""

import errno
import json
import os
import re
import sys
from collections.abc import Callable, Sequence
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Any

from ..explain.explanation import LONGEST_TEXT, check_length
from ..explain.page import live_page
from ..explain.view import View
from .terminal import describe, note

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8642
# Any port, so that a tunnel may have another.
OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:[0-9]{1,5})?", re.IGNORECASE)
LONGEST_BODY = 12 * LONGEST_TEXT + 100  # JSON may take 12 bytes for a character

Explainer = Callable[[str], Sequence[View]]


class Server(ThreadingTCPServer):
    """Unlike `HTTPServer`, it does not look its own name up in the DNS."""

    daemon_threads = True
    allow_reuse_address = os.name == "posix"  # on Windows, this would share a port that is in use

    def __init__(self, port: int, explainer: Explainer, page: str) -> None:
        self.explainer, self.page = explainer, page
        super().__init__((LOOPBACK, port), Handler)

    @property
    def url(self) -> str:
        return f"http://{LOOPBACK}:{self.server_address[1]}/"

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # as when a tab is closed
            super().handle_error(request, client_address)


def listen(port: int | None, explainer: Explainer, first_text: str) -> Server:
    """Without a port, take the usual one, or any free one if that is busy."""
    page = live_page(first_text, explainer(first_text), LONGEST_TEXT)
    try:
        return Server(USUAL_PORT if port is None else port, explainer, page)
    except OSError as error:
        if port is None and error.errno == errno.EADDRINUSE:
            note(f"port {USUAL_PORT} is busy; taking a free one")
            return Server(0, explainer, page)
        raise ValueError(
            f"cannot listen on port {USUAL_PORT if port is None else port}: {describe(error)}; "
            "choose another with --port, or any free one with --port 0"
        ) from None


class Handler(BaseHTTPRequestHandler):
    server: Server
    timeout = 30  # browsers open connections that they never use

    def do_GET(self) -> None:
        if self._is_allowed("/"):
            self._send(HTTPStatus.OK, "text/html", self.server.page)

    def do_POST(self) -> None:
        if self._is_allowed("/explain") and (text := self._read_text()) is not None:
            views = [view.as_data() for view in self.server.explainer(text)]
            self._send(HTTPStatus.OK, "application/json", json.dumps({"views": views}))

    def _is_allowed(self, path: str) -> bool:
        # Another site can point its own name at this address, but its requests then have that name.
        host = ", ".join(self.headers.get_all("Host", []))
        origins = self.headers.get_all("Origin", [])
        if not OWN_HOST.fullmatch(host) or any(origin != f"http://{host}" for origin in origins):
            self._refuse(HTTPStatus.FORBIDDEN, f"only the page at {self.server.url} is answered")
        elif self.path.partition("?")[0] != path:
            self._refuse(HTTPStatus.NOT_FOUND, f"the page is at {self.server.url}")
        else:
            return True
        return False

    def _read_text(self) -> str | None:
        """Return the request's text, or refuse it."""
        length = self.headers.get("Content-Length", "")
        if not re.fullmatch("[0-9]{1,18}", length):
            self._refuse(HTTPStatus.LENGTH_REQUIRED, "the request needs a Content-Length")
            return None
        if int(length) > LONGEST_BODY:
            reason = f"explain takes at most {LONGEST_TEXT} characters"
            self._refuse(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, reason)
            return None
        try:
            request = json.loads(self.rfile.read(int(length)))
        except (ValueError, RecursionError):
            request = None
        if not isinstance(request, dict) or not isinstance(text := request.get("text"), str):
            self._refuse(HTTPStatus.BAD_REQUEST, 'the request must be JSON: {"text": "…"}')
            return None
        try:
            check_length(text)
        except ValueError as error:
            self._refuse(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, str(error))
            return None
        return text

    def _refuse(self, status: HTTPStatus, reason: str) -> None:
        self._send(status, "application/json", json.dumps({"error": reason}))

    def _send(self, status: HTTPStatus, content_type: str, content: str) -> None:
        body = content.encode()
        self.send_response(status)
        self.send_header("Content-Type", f"{content_type}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "no-store")
        self.send_header("X-Content-Type-Options", "nosniff")
        self.send_header("Content-Security-Policy", "frame-ancestors 'none'")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        """Each key that is typed would make a line."""
