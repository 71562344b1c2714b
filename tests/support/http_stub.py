"""A loopback HTTP server whose answers a test writes."""

import json
import threading
from collections.abc import Iterable
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Seen:
    method: str
    path: str
    query: dict
    headers: object
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def form(self):
        return dict(parse_qsl(self.body.decode()))


@dataclass
class Reply:
    """The body is JSON data, text, or an iterator of chunks. A status of None hangs up without a word."""

    body: object = None
    status: int | None = 200
    headers: dict = field(default_factory=dict)


class HttpStub:
    def __init__(self, answer=None):
        self.seen = []
        self.closing = threading.Event()
        if answer:
            self.answer = answer
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), type("Handler", (Handler,), {"stub": self}))
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()


class Handler(BaseHTTPRequestHandler):
    def handle_any(self):
        address = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        seen = Seen(self.command, address.path, dict(parse_qsl(address.query)), self.headers, body)
        self.stub.seen.append(seen)
        reply = self.stub.answer(seen)
        reply = reply if isinstance(reply, Reply) else Reply(reply)
        if reply.status is not None:
            self.send(reply)

    def send(self, reply):
        if isinstance(reply.body, str | bytes):
            kind, chunks = "text/html", [reply.body]
        elif isinstance(reply.body, Iterable) and not isinstance(reply.body, dict | list):
            kind, chunks = "text/event-stream", reply.body
        else:
            kind, chunks = "application/json", [] if reply.body is None else [json.dumps(reply.body)]
        try:
            self.send_response(reply.status)
            for name, value in ({"Content-Type": kind} | reply.headers).items():
                self.send_header(name, value)
            self.end_headers()
            for chunk in chunks:
                self.wfile.write(chunk if isinstance(chunk, bytes) else chunk.encode())
        except ConnectionError:
            pass  # the client gave up, or was killed

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = handle_any  # noqa: N815

    def log_message(self, *_):
        pass
