"""A Hugging Face Hub on the loopback address, with one repository."""

import hashlib
import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

REPOSITORY = "someone/model"


class MockHub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.revisions = {"main": {}}  # each file's bytes, by its path
        self.is_mirror = False  # a mirror gives a plain 404 for whatever it lacks
        self.failure = None  # a status and headers, for every request
        self.token = None
        self.requests = []


class _Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests.append(self.path)
        status, headers, self.body = self.answer(self.server)
        self.send_response(status)
        if self.server.is_mirror and status == 404:
            headers = {}
        for name, value in {**headers, "Content-Length": len(self.body)}.items():
            self.send_header(name, value)
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(self.body)

    def answer(self, hub):
        given = self.headers.get("Authorization")
        if hub.failure:
            return *hub.failure, b""
        if hub.token and given and given != f"Bearer {hub.token}":
            return 401, {"X-Error-Message": "Invalid credentials in Authorization header"}, b""
        if REPOSITORY not in self.path or (hub.token and not given):
            return 401, {"X-Error-Code": "RepoNotFound"}, b""
        action, revision, *path = self.path.partition("?")[0].split(REPOSITORY)[1].split("/")[1:]
        if (files := hub.revisions.get(revision)) is None:
            return 404, {"X-Error-Code": "RevisionNotFound"}, b""
        headers = {"X-Repo-Commit": hashlib.sha1(repr(files).encode()).hexdigest()}
        if action == "tree":
            listing = [{"type": "file", "path": name, "size": 1, "oid": ""} for name in files]
            return 200, {}, json.dumps(listing).encode()
        if (data := files.get("/".join(path))) is None:
            return 404, headers | {"X-Error-Code": "EntryNotFound"}, b""
        return 200, headers | {"ETag": f'"{hashlib.sha1(data).hexdigest()}"'}, data

    def log_message(self, *_):
        pass
