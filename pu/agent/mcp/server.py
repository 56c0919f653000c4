"""MCP over stdio: JSON-RPC lines, in the stateless revision and in those that open with a handshake.

Requests are served one at a time, in order. A call that waits for the person's answer holds up no other.
"""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, BinaryIO, NoReturn

from pu import __version__
from pu.agent.mcp import tool_list

if TYPE_CHECKING:
    from pu.agent.mcp.elicitation import Dialog
    from pu.agent.mcp.tools import Outcome, Tools

Message = dict[str, Any]
Id = str | int

STATELESS = "2026-07-28"
HANDSHAKES = ("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05")
FRAME_BYTES = 48 << 20  # The largest text capture still fits when every character is sent as an escape.

PARSE_ERROR, INVALID_REQUEST, NO_METHOD, INVALID_PARAMS, INTERNAL_ERROR = -32700, -32600, -32601, -32602, -32603
UNKNOWN_VERSION = -32022

_META = "io.modelcontextprotocol/"
_SERVER = {"name": "pu", "version": __version__}
_ABOUT = {"capabilities": {"tools": {}}, "instructions": tool_list.INSTRUCTIONS}
_UNCACHED = {"ttlMs": 0, "cacheScope": "private"}
_QUESTION = "change"  # The name of the one input request.
_MOST_DIALOGS = 1000  # That are left unanswered. The oldest is then given up, and its proposals wait.


class Refusal(Exception):
    """A request that gets a JSON-RPC error, as opposed to a tool's result that says what failed."""

    def __init__(self, code: int, message: str, **data: object) -> None:
        super().__init__(message)
        self.error = {"code": code, "message": message} | ({"data": data} if data else {})


def frames(stream: BinaryIO) -> Iterator[bytes | None]:
    """Each line that is not blank; None for one over the limit, which is passed over without being held."""
    while line := stream.readline(FRAME_BYTES + 1):
        if len(line) > FRAME_BYTES and not line.endswith(b"\n"):
            yield None  # At once, since it may never end.
            while line and not line.endswith(b"\n"):
                line = stream.readline(1 << 20)
        elif not line.isspace():
            yield line


def _not_json(constant: str) -> NoReturn:
    raise ValueError(constant)


def _decode(frame: bytes | None) -> Any:
    if frame is None:
        raise Refusal(INVALID_REQUEST, f"The limit for a frame is {FRAME_BYTES >> 20} MiB, and this one is larger.")
    try:
        return json.loads(frame.decode().removeprefix("\ufeff"), parse_constant=_not_json)
    except (ValueError, RecursionError):
        raise Refusal(PARSE_ERROR, "The frame is not one whole JSON value in UTF-8.") from None


def _is_id(value: object) -> bool:
    return type(value) in (str, int)


def _failure(id: Id | None, refusal: Refusal) -> Message:
    return {"jsonrpc": "2.0", "id": id, "error": refusal.error}


def _shows_forms(capabilities: object) -> bool:
    modes = capabilities.get("elicitation") if isinstance(capabilities, dict) else None
    return isinstance(modes, dict) and (not modes or "form" in modes)


def _content(outcome: Outcome) -> Message:
    """Text alone: given a structure as well, clients show the model only that."""
    return {"content": [{"type": "text", "text": outcome.text}], "isError": outcome.failed}


def _called(params: Message) -> tuple[str, Message]:
    name, arguments = params.get("name"), params.get("arguments")
    if not isinstance(name, str) or name not in tool_list.SCHEMAS:
        raise Refusal(INVALID_PARAMS, f"There is no such tool. Use one of {', '.join(tool_list.SCHEMAS)}.")
    if arguments is not None and not isinstance(arguments, dict):
        raise Refusal(INVALID_PARAMS, "The arguments must be an object.")
    return name, arguments or {}


class Server:
    """`open_tools` is not called until a tool is, so that discovery and listing never wait for the archive."""

    def __init__(self, open_tools: Callable[[], Tools], output: BinaryIO) -> None:
        self._open_tools = open_tools
        self._tools: Tools | None = None
        self._output = output
        self._revision: str | None = None  # Agreed by a handshake.
        self._forms = False
        # Each is known by a random name, and leaves at its first answer. So none can be forged, altered or used twice.
        self._states: dict[str, tuple[tuple[str, Message], Dialog]] = {}  # With the call that it belongs to.
        self._asked: dict[str, tuple[Id, Dialog]] = {}  # With the request that waits for it.

    @property
    def tools(self) -> Tools:
        self._tools = self._tools or self._open_tools()
        return self._tools

    def serve(self, stream: BinaryIO) -> None:
        for frame in frames(stream):
            try:
                self._receive(_decode(frame))
            except Refusal as refusal:
                self._send(_failure(None, refusal))
        for name in list(self._asked):
            self._resume(name, None)

    def _send(self, message: Message | list[Message] | None) -> None:
        if message:
            self._output.write(json.dumps(message, separators=(",", ":")).encode() + b"\n")
            self._output.flush()

    def _receive(self, value: Any) -> None:
        if not isinstance(value, list):
            self._send(self._answer(value))
        elif value and self._revision == "2025-03-26":
            self._send(list(filter(None, map(self._answer, value))))
        else:
            raise Refusal(INVALID_REQUEST, "A batch must hold requests, and only revision 2025-03-26 has batches.")

    def _answer(self, message: Any) -> Message | None:
        """The reply that is due at once, if any is."""
        if not isinstance(message, dict):
            return _failure(None, Refusal(INVALID_REQUEST, "A message must be an object."))
        id = message["id"] if _is_id(message.get("id")) else None
        method, params = message.get("method"), message.get("params")
        if "method" not in message and ("result" in message or "error" in message):
            if isinstance(id, str) and id in self._asked:
                self._resume(id, message.get("result"))
            return None
        if message.get("jsonrpc") != "2.0" or not isinstance(method, str) or (id is None and "id" in message):
            text = 'A request needs "jsonrpc": "2.0", a method, and a string or an integer as its id.'
            return _failure(id, Refusal(INVALID_REQUEST, text))
        if id is None:
            if method == "notifications/cancelled" and isinstance(params, dict):
                self._cancel(params.get("requestId"))
            return None
        return self._reply(id, lambda: self._dispatch(id, method, {} if params is None else params))

    def _reply(self, id: Id, job: Callable[[], Message | None]) -> Message | None:
        try:
            result = job()
        except Refusal as refusal:
            return _failure(id, refusal)
        except BrokenPipeError:
            raise
        except Exception as error:  # A fault in one call must not end the conversation's memory.
            print(f"pu: A request failed unexpectedly: {error!r}", file=sys.stderr)
            return _failure(id, Refusal(INTERNAL_ERROR, f"pu failed unexpectedly ({type(error).__name__})."))
        return None if result is None else {"jsonrpc": "2.0", "id": id, "result": result}

    def _dispatch(self, id: Id, method: str, params: object) -> Message | None:
        if not isinstance(params, dict):
            raise Refusal(INVALID_PARAMS, "The params must be an object.")
        meta = params["_meta"] if isinstance(params.get("_meta"), dict) else {}
        version = meta.get(_META + "protocolVersion")
        if method == "initialize" or (method != "server/discover" and version in (None, *HANDSHAKES)):
            return self._after_handshake(id, method, params)
        capabilities = meta.get(_META + "clientCapabilities")
        if isinstance(version, str) and version not in (STATELESS, *HANDSHAKES):
            supported = [STATELESS, *HANDSHAKES]
            raise Refusal(UNKNOWN_VERSION, "Unsupported protocol version.", supported=supported, requested=version)
        if not isinstance(version, str) or not isinstance(capabilities, dict):
            raise Refusal(INVALID_PARAMS, f"_meta needs {_META}protocolVersion and {_META}clientCapabilities.")
        result = self._stateless(method, params, _shows_forms(capabilities))
        return {"resultType": "complete", **result, "_meta": {_META + "serverInfo": _SERVER}}

    def _stateless(self, method: str, params: Message, forms: bool) -> Message:
        if method == "server/discover":
            return {"supportedVersions": [STATELESS, *HANDSHAKES], **_ABOUT, **_UNCACHED}
        if method == "tools/list":
            return {"tools": tool_list.TOOLS, **_UNCACHED}
        if method != "tools/call":
            raise Refusal(NO_METHOD, "There is no such method.")
        call, state = _called(params), params.get("requestState")
        if state is not None:  # The call's second round. What it writes was written in the first.
            begun, dialog = self._states.pop(state, (None, None)) if isinstance(state, str) else (None, None)
            responses = params.get("inputResponses")
            response = responses.get(_QUESTION) if isinstance(responses, dict) else None
            return _content(self.tools.resume(dialog if begun == call else None, response))
        outcome = self.tools.call(*call)
        if not (forms and outcome.dialog):
            return _content(outcome)
        if len(self._states) >= _MOST_DIALOGS:
            del self._states[next(iter(self._states))]
        self._states[state := os.urandom(16).hex()] = call, outcome.dialog
        question = {"method": "elicitation/create", "params": {"mode": "form", **outcome.dialog.form}}
        return {"resultType": "input_required", "requestState": state, "inputRequests": {_QUESTION: question}}

    def _after_handshake(self, id: Id, method: str, params: Message) -> Message | None:
        if method == "initialize":
            wanted = params.get("protocolVersion")
            revision = self._revision = str(wanted) if wanted in HANDSHAKES else HANDSHAKES[0]
            self._forms = revision >= "2025-06-18" and _shows_forms(params.get("capabilities"))
            return {"protocolVersion": revision, "serverInfo": _SERVER, **_ABOUT}
        if method == "ping":
            return {}
        if method == "tools/list":
            return {"tools": tool_list.TOOLS}
        if method != "tools/call":
            raise Refusal(NO_METHOD, "There is no such method.")
        call = _called(params)
        outcome = self.tools.call(*call)
        if not (self._forms and outcome.dialog) or len(self._asked) >= _MOST_DIALOGS:
            return _content(outcome)
        self._asked[name := "pu-" + os.urandom(16).hex()] = id, outcome.dialog
        form = outcome.dialog.form if self._revision == "2025-06-18" else {"mode": "form", **outcome.dialog.form}
        self._send({"jsonrpc": "2.0", "id": name, "method": "elicitation/create", "params": form})
        return None

    def _resume(self, name: str, response: object) -> None:
        id, dialog = self._asked.pop(name)
        self._send(self._reply(id, lambda: _content(self.tools.resume(dialog, response))))

    def _cancel(self, request: object) -> None:
        """A call that is given up takes its dialog along. Its proposals go on waiting."""
        for name in [name for name, (id, _) in self._asked.items() if _is_id(request) and id == request]:
            del self._asked[name]
            self._send({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": name}})
