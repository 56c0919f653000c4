"""The dashboard's server. It listens on loopback alone, and answers only its own page, by a token made for this run."""

import hmac
import json
import secrets
import socketserver
import sys
from collections.abc import Iterable
from http.server import BaseHTTPRequestHandler
from itertools import chain
from urllib.parse import parse_qsl, quote, urlsplit

from pu.archive import Archive
from pu.dashboard import assets
from pu.dashboard.checks import Checks
from pu.dashboard.views import Query, Views, image_type
from pu.model.errors import NotFoundError, PuError, UsageError
from pu.model.records import Capture, jsonable

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self';"
    " base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
}
_LONGEST_BODY = 4096


class Server(socketserver.ThreadingTCPServer):
    daemon_threads = True
    allow_reuse_address = sys.platform != "win32"  # There it would let another program take the port.
    request_queue_size = 64

    def __init__(self, archive: Archive, port: int = 0, *, public: bool = False) -> None:
        """With `public`, whatever is private is left out."""
        self.archive = archive.for_agent() if public else archive
        self._checks = Checks(self.archive, public)
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except (OSError, OverflowError) as error:
            raise PuError(
                "bad-port", f"Cannot listen on port {port}: {error}.", "Choose another with --port."
            ) from None
        self.views = Views(self.archive, self._checks.latest)
        self.token = secrets.token_urlsafe(24)
        self.hosts = [f"{name}:{self.server_address[1]}" for name in ("127.0.0.1", "localhost")]
        self.url = f"http://{self.hosts[0]}/?token={self.token}"

    def server_close(self) -> None:
        super().server_close()
        self._checks.stop()

    def handle_error(self, request: object, client_address: object) -> None:
        if not isinstance(sys.exc_info()[1], OSError):  # A browser that has moved on is no fault.
            super().handle_error(request, client_address)  # type: ignore[arg-type]


class _Handler(BaseHTTPRequestHandler):
    server: Server
    timeout = 30
    server_version, sys_version = "pu", ""

    def log_message(self, format: str, *args: object) -> None:
        """Addresses hold the token and people's questions, so none is logged."""

    def _send(self, status: int, kind: str, pieces: Iterable[bytes], size: int, more: Query | None = None) -> None:
        self.send_response(status)
        headers = {"Content-Type": kind, "Content-Length": str(size), **_HEADERS}
        for name, value in {**headers, **(more or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.writelines(pieces)

    def _text(self, status: int, kind: str, text: str) -> None:
        data = text.encode()
        self._send(status, f"{kind}; charset=utf-8", [data], len(data))

    def _json(self, status: int, value: object) -> None:
        self._text(status, "application/json", json.dumps(jsonable(value), separators=(",", ":")))

    def send_error(self, code: int, message: str | None = None, explain: str | None = None) -> None:
        """The base class's own refusals would be markup, and lack the policy."""
        self._json(code, {"error": {"code": "bad-request", "message": "The dashboard does not take this request."}})

    def _body(self) -> bytes:
        """Empty unless it is short. It is read even for a refusal, which would otherwise arrive as a reset."""
        length = self.headers.get("Content-Length", "")
        is_short = length.isascii() and length.isdigit() and len(length) < 9 and int(length) <= _LONGEST_BODY
        return self.rfile.read(int(length)) if is_short else b""

    def _refusal(self, query: Query) -> str | None:
        hosts, origins = self.headers.get_all("Host", []), self.headers.get_all("Origin", [])
        if len(hosts) != 1 or hosts[0].lower() not in self.server.hosts:
            return "This request names another host."
        if any(origin != f"http://{hosts[0].lower()}" for origin in origins):
            return "This request comes from another site."
        if not hmac.compare_digest(query.get("token", "").encode(), self.server.token.encode()):
            return "The token is missing or wrong."
        return None

    def _answer(self) -> None:
        try:
            address = urlsplit(self.path)
        except ValueError:
            address = urlsplit("")
        query = dict(parse_qsl(address.query, keep_blank_values=True))
        body = self._body()
        try:
            if refusal := self._refusal(query):
                hint = "Open the address that `pu dashboard` printed."
                self._json(403, {"error": {"code": "forbidden", "message": f"{refusal} {hint}"}})
            elif self.command == "POST":
                self._act(address.path, body)
            else:
                self._give(address.path, query)
        except PuError as error:
            status = 404 if isinstance(error, NotFoundError) else 400 if isinstance(error, UsageError) else 409
            self._json(status, {"error": {"code": error.code, "message": str(error)}})
        except OSError:
            raise
        except Exception as error:  # With no answer at all, the page would say that the dashboard had stopped.
            self._json(500, {"error": {"code": "internal", "message": f"This is a fault in pu: {error!r}."}})

    do_GET = do_POST = _answer

    def _give(self, path: str, query: Query) -> None:
        token = self.server.token
        if path == "/":
            head = f'<link rel="stylesheet" href="/style.css?token={token}">'
            self._text(200, "text/html", assets.document(head, f'<script src="/app.js?token={token}"></script>'))
        elif path == "/style.css":
            self._text(200, "text/css", assets.read("style.css"))
        elif path == "/app.js":
            self._text(200, "text/javascript", assets.script())
        elif path == "/file":
            self._file(query.get("id", ""))
        else:
            self._json(200, self.server.views.data(path.removeprefix("/api/"), query))

    def _file(self, id: str) -> None:
        """A picture is shown. Anything else is only ever saved, so that it cannot run here."""
        pieces = self.server.archive.stream(id)
        capture, first = self.server.archive.show(id), next(pieces, b"")
        assert isinstance(capture, Capture)
        kind, name = image_type(first), quote(capture.name or f"{capture.id}.txt", safe="")
        more = {"Content-Security-Policy": "default-src 'none'; sandbox"}
        more |= {} if kind else {"Content-Disposition": f"attachment; filename*=UTF-8''{name}"}
        self._send(200, kind or "application/octet-stream", chain([first], pieces), capture.size, more)

    def _act(self, path: str, body: bytes) -> None:
        try:
            if self.headers.get_content_type() != "application/json":
                raise ValueError
            asked = json.loads(body)
            id, force = str(asked["id"]), asked.get("force") is True
        except (ValueError, KeyError, TypeError, RecursionError):
            raise UsageError(
                "usage", "The request is not a short JSON object with an id.", "Reload the page."
            ) from None
        self._json(200, self.server.views.act(path.removeprefix("/api/"), id, force))
